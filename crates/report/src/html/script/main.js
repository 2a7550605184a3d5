// Shows the view that the address names, and keeps the reader's place across the history.

import { address, setting } from "./address.js";
import { verificationView } from "./audit.js";
import { fill, fixture, make } from "./dom.js";
import { diagnosticsView, notGradedView, submissionsView } from "./lists.js";
import { heading } from "./parts.js";
import { problemView, problemsView } from "./problem.js";
import { contestants, notGraded, problems, stored, submissions } from "./results.js";
import { scoreboardView } from "./scoreboard.js";
import { scoresView } from "./scores.js";
import { submissionView } from "./submission.js";

/** @import { View } from "./parts.js" */

const TABS = [
  { id: "verification", title: "Verification", count: stored.audits?.length ?? 0, draw: verificationView },
  { id: "scoreboard", title: "Scoreboard", count: contestants.length, draw: scoreboardView },
  { id: "scores", title: "Scores", count: stored.comparisons.length, draw: scoresView },
  { id: "submissions", title: "Submissions", count: submissions.size, draw: submissionsView },
  { id: "problems", title: "Problems", count: stored.audits ? 0 : problems.length, draw: problemsView },
  { id: "not-graded", title: "Not graded", count: notGraded.length, draw: notGradedView },
  { id: "diagnostics", title: "Diagnostics", count: stored.diagnostics.length, draw: diagnosticsView },
].filter(({ count }) => count > 0);

const VIEWS = [...TABS, { id: "submission", draw: submissionView }, { id: "problem", draw: problemView }];

/** @type {(title: string) => View} */
const blankView = (title) => ({ title, content: [heading(title)] });

const main = fixture("main");
const partialNotice = stored.partial && make("p", "notice", make("strong", "", "Partial results: "), `${stored.partial}.`);
const tabs = TABS.map(({ id, title, count }) =>
  make("a", { href: address(id) }, title, !["scoreboard", "scores", "verification"].includes(id) && make("small", "", ` ${count}`)),
);

/** @type {(moveFocus: boolean) => void} */
function showView(moveFocus) {
  const id = setting("view") || TABS[0]?.id;
  const view = VIEWS.find((one) => one.id === id)?.draw() ?? blankView(id ? "Not in this report" : "No results");
  document.title = `${view.title} · judge`;
  const [head, ...rest] = view.content;
  fill(main, [head, partialNotice, ...rest]);
  TABS.forEach((tab, index) => {
    tabs[index].ariaCurrent = tab.id === id ? "page" : tab.id === `${id}s` ? "true" : null;
  });

  /** @type {{link: number, scroll: number} | null} */
  const left = history.state;
  const target = /** @type {HTMLElement | null} */ (main.querySelector(".target"));
  scrollTo(0, left?.scroll ?? 0);
  const place = (left && main.querySelectorAll("a")[left.link]) ?? target ?? (moveFocus ? fixture("h1") : null);
  place?.focus();
  if (place === target) target?.scrollIntoView({ block: "center" });
}

/** @type {() => HTMLElement} */
function themeButton() {
  const button = make("button", { class: "theme", "aria-label": "Dark theme", title: "Light or dark" }, "◐");
  button.ariaPressed = String(matchMedia("(prefers-color-scheme: dark)").matches);
  button.addEventListener("click", () => {
    const dark = button.ariaPressed !== "true";
    button.ariaPressed = String(dark);
    document.documentElement.style.colorScheme = dark ? "dark" : "light";
  });
  return button;
}

history.scrollRestoration = "manual";
addEventListener("click", ({ target }) => {
  const followed = target instanceof Element && target.closest("a");
  if (followed) history.replaceState({ link: [...main.querySelectorAll("a")].indexOf(followed), scroll: scrollY }, "");
});
addEventListener("hashchange", () => showView(true));
fill(fixture("nav"), tabs).after(themeButton());
fill(fixture("footer"), [
  make("span", "", "Holds sources and secret tests: not for contestants."),
  make("span", "", `isolation: ${stored.isolation} · accounting: ${stored.accounting}`),
]);
showView(false);
