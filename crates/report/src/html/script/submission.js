// One submission: its groups, its tests with their evidence, and its source.

import { address, remember, setting } from "./address.js";
import { make } from "./dom.js";
import { showTime, showUsed } from "./figures.js";
import { badge, expectation, heading, link, outOf, problemLink, quiet, standingTag } from "./parts.js";
import { submissionAddress, tiles, verdictBadge } from "./parts.js";
import { usagePlots } from "./plots.js";
import { gradeOf, isFailure, meanings, quoted, stored, submissions } from "./results.js";

/** @import { Child } from "./dom.js" */
/** @import { View } from "./parts.js" */
/** @import { Group, Run, Submission } from "./results.js" */

/** @type {(run: Run, open: boolean) => HTMLDetailsElement} */
function runRow(run, open) {
  const { test, verdict, wall, remark, passages } = run;
  const summary = make(
    "summary",
    "",
    quiet(String(test.number)),
    badge(verdict),
    make("span", "", make("bdi", "", test.name), remark && quiet(` ${remark}`)),
    make("span", "number", showUsed(run, "time")),
    make("span", "number", showUsed(run, "memory")),
  );
  const row = make("details", { class: "run", open }, summary);
  const facts = [meanings.get(verdict), test.sample && "sample", wall !== null && `wall time ${showTime(wall)}`];
  const complete = () => {
    if (row.open && !summary.nextSibling) {
      row.append(make("div", "", make("p", "quiet", facts.filter(Boolean).join(" · ")), quoted(passages)));
    }
  };
  row.addEventListener("toggle", complete);
  summary.addEventListener("click", () => remember("test", row.open ? "" : test.name));
  complete();
  return row;
}

/** @type {(submission: Submission) => Child[]} */
function runSection(submission) {
  const { runs } = submission;
  const named = runs.find((run) => run.test.name === setting("test"));
  const deciding = runs.find((run) => run.verdict === submission.verdict && isFailure(run.verdict));
  const first = setting("test") ? named : deciding;
  const rows = new Map(runs.map((run) => [run, runRow(run, run === first)]));
  if (named) rows.get(named)?.querySelector("summary")?.classList.add("target");
  /** @type {(run: Run) => void} */
  const reveal = (run) => {
    const row = rows.get(run);
    row?.toggleAttribute("open", true);
    row?.querySelector("summary")?.focus();
    remember("test", run.test.name);
  };
  return [
    submission.time !== null && usagePlots(submission, reveal),
    make("h2", "", "Tests"),
    setting("test") && !named && make("p", "notice", "The test that the link names is not in this report."),
    make("div", "card flush", [...rows.values()]),
  ];
}

/** @type {(groups: Group[]) => Child[]} */
function groupSection(groups) {
  const cards = groups.map((group) =>
    make(
      "div",
      "card",
      make("div", "heading", make("bdi", "", group.name), make("span", "", badge(group.verdict), " ", outOf(group))),
      group.blockedBy !== null && quiet(`needs all of ${group.blockedBy}`),
    ),
  );
  return [make("h2", "", "Groups"), make("div", "cards groups", cards)];
}

/** @type {(submission: Submission) => Child} */
function rivals(submission) {
  const all = submission.contestant?.handedIn.get(submission.problem) ?? [];
  if (all.length < 2) return false;
  const others = all.filter((other) => other !== submission);
  const words = submission.counted ? `This is the ${stored.choice} of ${all.length}, so it counts.` : "This one does not count.";
  const items = others.map((other) => {
    const path = link(submissionAddress(other), other.path);
    return make("li", "", badge(other.verdict), " ", path, " ", outOf(other), other.counted && " counts");
  });
  return make("div", "notice", make("strong", "", words), make("ul", "", items));
}

/** @type {(submission: Submission) => Child} */
function grade({ contestant, problem, counted }) {
  if (!contestant?.grades || !counted) return false;
  const note = contestant.notes.find((one) => one.problem === problem.id);
  const score = outOf({ score: gradeOf(contestant, problem), most: problem.most });
  return make("p", "card grade", quiet("Grade: "), score, note && ` · ${note.text}`);
}

/** @type {() => View | undefined} */
export function submissionView() {
  const submission = submissions.get(setting("id"));
  if (!submission) return undefined;
  const { contestant, problem, verdict, path, language, worker, runs, groups, notes, sources } = submission;
  const { standing, extent, remarks } = submission;
  const got = [verdictBadge(submission), ` ${meanings.get(verdict)}`, extent && ` ${extent}`];
  const sourceHeading = make("h2", { tabindex: -1 }, "Source");
  const toSource = make("button", "", "Go to the source ↓");
  toSource.addEventListener("click", () => {
    sourceHeading.focus();
    sourceHeading.scrollIntoView();
  });
  const facts = [
    contestant && link(address("submissions", { contestant: contestant.name }), contestant.name),
    problemLink(problem),
    language && make("span", "", language),
    worker && make("span", "", `graded by ${worker}`),
    sources.length > 0 && runs.length > 0 && toSource,
  ];
  const content = [
    heading(path, make("p", "outcome", standing ? standingTag(submission) : got)),
    make("p", "facts", facts),
    standing && make("p", "card", quiet("Expected: "), expectation(submission), make("br", ""), quiet("Got: "), got),
    remarks.length > 0 && make("p", "notice", remarks.join(" ")),
    rivals(submission),
    grade(submission),
    tiles([
      ["Score", outOf(submission)],
      ["Tests passed", String(submission.passed), quiet(` / ${runs.length}`)],
      ["CPU time", showUsed(submission, "time") || "–"],
      ["Memory", showUsed(submission, "memory") || "–"],
    ]),
    notes.length > 0 && quoted(notes),
    ...(runs.length > 0 ? runSection(submission) : []),
    ...(groups.length > 0 ? groupSection(groups) : []),
    ...(sources.length > 0 ? [sourceHeading, quoted(sources)] : []),
  ];
  return { title: path, content };
}
