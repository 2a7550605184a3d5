// Solutions to a scored problem side by side. The tables hold the plots' figures, for keyboards and screen readers.

import { address, setting } from "./address.js";
import { make } from "./dom.js";
import { counted, largest } from "./figures.js";
import { badge, heading, link, quiet, submissionAddress } from "./parts.js";
import { plot } from "./plots.js";
import { stored, submissions } from "./results.js";
import { scroller, table } from "./table.js";

/** @import { Child } from "./dom.js" */
/** @import { View } from "./parts.js" */
/** @import { Comparison, SolutionTotals, Submission, TestScores } from "./results.js" */
/** @typedef {{test: TestScores, height: number, tone: string, hasFailed: boolean, words: string}} Bar */

/** @type {(comparison: Comparison) => Submission[]} */
function entrantsOf({ solutions }) {
  const all = [...submissions.values()];
  return solutions.map(({ submission }) => all[submission]);
}

/** @type {(test: TestScores, own: number) => string} */
const scoreText = ({ scores, verdicts }, own) => scores[own]?.text ?? verdicts[own];

/** @type {(comparison: Comparison) => HTMLElement} */
function totalsTable(comparison) {
  const [entrants, hasRivals] = [entrantsOf(comparison), comparison.solutions.length > 1];
  /** @type {[string, boolean, (own: SolutionTotals) => string][]} */
  const all = [
    ["Relative", hasRivals, ({ relative }) => relative.text],
    ["Total", true, ({ total }) => total?.text ?? "–"],
    ["Mean", true, ({ mean }) => mean?.text ?? "–"],
    ["Wins", hasRivals, ({ wins }) => String(wins ?? "")],
    ["Losses", hasRivals, ({ losses }) => String(losses ?? "")],
    ["Ties", hasRivals, ({ ties }) => String(ties ?? "")],
    ["Failed", true, ({ failed }) => String(failed)],
  ];
  const columns = all.filter(([, isShown]) => isShown);
  const heads = columns.map(([title]) => make("th", { scope: "col", class: "number" }, title));
  const rows = comparison.solutions.map((own, index) => {
    const name = make("th", { scope: "row", class: "name" }, link(submissionAddress(entrants[index]), entrants[index].path));
    return make("tr", "", name, columns.map(([, , cell]) => make("td", "number", cell(own))));
  });
  const head = make("thead", "", make("tr", "", make("th", { scope: "col", class: "name" }, "Solution"), heads));
  return make("section", "card flush", scroller(make("table", { "aria-label": "totals" }, head, make("tbody", "", rows))));
}

/**
 * Bars that rise or fall from a line. A failure does not set the scale, and runs to its edge.
 * @param {Bar[]} bars
 * @param {Submission} target A click leads to its run.
 * @param {(height: number) => string} show
 * @param {string} label
 * @returns {HTMLElement}
 */
function signedBars(bars, target, show, label) {
  const heights = bars.filter(({ hasFailed }) => !hasFailed).map(({ height }) => height);
  const [rise, fall] = [1, -1].map((sign) => Math.max(largest(heights.map((height) => height * sign)) ?? 0, 0));
  const extent = Math.max(rise, fall) || 1;
  const [above, below] = [[rise, 1], [fall, -1]].map(([most, sign]) =>
    bars.some(({ height, hasFailed }) => hasFailed && height * sign > 0) ? Math.max(most, extent / 3) * 1.1 : most,
  );
  const span = above + below || 1;
  const columns = bars.map(({ test, height, tone, hasFailed, words }) => {
    const clipped = Math.min(Math.max(hasFailed ? Math.sign(height) * span : height, -below), above);
    const bar = make("span", {
      class: `rise ${tone}${hasFailed ? " failed" : ""}`,
      title: `${test.name}: ${words}`,
      "--from": (below + Math.min(clipped, 0)) / span,
      "--share": Math.abs(clipped) / span,
    });
    bar.addEventListener("click", () => location.assign(submissionAddress(target, test.name)));
    return bar;
  });
  // A label that would lie on that of the line is left out.
  const marks = [0, ...[rise, -fall].filter((height) => Math.abs(height) / span > 0.1)];
  const levels = marks.map((height) =>
    make("span", { class: height ? "level" : "level zero", "--at": (below + height) / span }, make("span", "", show(height))),
  );
  const gutter = largest(marks.map((height) => show(height).length));
  return make("div", { class: "area signed", role: "img", "aria-label": label, "--gutter": gutter }, levels, columns);
}

/** @type {(comparison: Comparison, own: number) => HTMLElement} */
function gainPlot(comparison, own) {
  const [first, rival] = [0, own].map((index) => entrantsOf(comparison)[index]);
  const bars = comparison.tests.map((test) => {
    const height = test.relative[own] - test.relative[0];
    const tone = height > 0 ? "good" : height < 0 ? "bad" : "plain";
    const hasFailed = !test.scores[own] || !test.scores[0];
    return { test, height, tone, hasFailed, words: `${scoreText(test, own)} against ${scoreText(test, 0)}` };
  });
  bars.sort((a, b) => b.height - a.height);
  const { wins, losses, ties } = comparison.solutions[own];
  /** @type {(height: number) => string} */
  const show = (height) => (height ? `${height > 0 ? "+" : "−"}${Number((Math.abs(height) * 100).toPrecision(3))}%` : "0");
  const title = `${rival.path} against ${first.path}`;
  const area = signedBars(bars, rival, show, `${title}: better on ${wins} tests, worse on ${losses}`);
  const axis = make("div", "axis", quiet(`${wins} better`), quiet(`${ties} equal`), quiet(`${losses} worse`));
  const key = bars.some(({ hasFailed }) => hasFailed) ? "; striped where one failed" : "";
  return plot(title, `gain in relative score, a bar for each test${key}`, area, axis);
}

/** @type {(comparison: Comparison) => HTMLElement} */
function scorePlot(comparison) {
  const { tests } = comparison;
  const bars = tests.map((test) => {
    const score = test.scores[0];
    return { test, height: score?.value ?? -1, tone: score ? "CE" : "bad", hasFailed: !score, words: scoreText(test, 0) };
  });
  /** @type {(height: number) => string} */
  const show = (height) => tests.find(({ scores }) => scores[0]?.value === height)?.scores[0]?.text ?? "0";
  const area = signedBars(bars, entrantsOf(comparison)[0], show, "Score by test");
  const axis = make("div", "axis", quiet(tests[0].name), quiet(tests[tests.length - 1].name));
  return plot("Score by test", bars.some(({ hasFailed }) => hasFailed) ? "striped where it failed" : "", area, axis);
}

/** @type {(comparison: Comparison) => HTMLElement} */
function scoresTable(comparison) {
  const entrants = entrantsOf(comparison);
  const hasRivals = entrants.length > 1;
  /** @type {(test: TestScores, own: number) => Child} */
  const cell = (test, own) => {
    const score = test.scores[own];
    const isBest = test.relative[own] === 1 && test.spread.value > 0;
    return link(submissionAddress(entrants[own], test.name), score ? make(isBest ? "strong" : "span", "", score.text) : badge(test.verdicts[own]));
  };
  return table({
    noun: "test",
    rows: comparison.tests,
    order: hasRivals ? "-spread" : "name",
    words: ({ name }) => name,
    filters: [],
    columns: [
      { id: "name", title: "Test", kind: "name", key: ({ name }) => name, cell: ({ name }) => name },
      ...entrants.map(({ path }, own) => ({
        id: `score${own + 1}`,
        title: path,
        kind: "number",
        key: (/** @type {TestScores} */ test) => test.scores[own]?.value ?? null,
        cell: (/** @type {TestScores} */ test) => cell(test, own),
      })),
      ...(hasRivals ? [{
        id: "spread",
        title: "Spread",
        kind: "number",
        key: (/** @type {TestScores} */ test) => test.spread.value,
        cell: (/** @type {TestScores} */ test) => test.spread.text,
      }] : []),
    ],
  });
}

/** @type {() => View | undefined} */
export function scoresView() {
  const comparison = stored.comparisons.find(({ problem }) => problem === (setting("id") || problem));
  if (!comparison) return undefined;
  const { problem, direction, leftOut, solutions, tests } = comparison;
  const others = stored.comparisons.filter((other) => other !== comparison);
  const notes = [
    solutions.length > 1 && "A relative score is a share of the best on that test, and 0 for a failure. Wins and losses are against the first solution.",
    solutions.some(({ total }) => !total) && "–: no total, since leaving out a failed test could improve it.",
    leftOut > 0 && `Left out, as not judged for every solution: ${counted(leftOut, "test")}.`,
  ];
  const content = [
    heading("Scores", quiet(`${problem} · ${counted(tests.length, "test")} · ${direction}`),
      ...others.map((other) => link(address("scores", { id: other.problem }), other.problem))),
    totalsTable(comparison),
    notes.some(Boolean) && make("p", "legend", notes.map((note) => note && make("span", "", note))),
    ...(solutions.length > 1 ? solutions.slice(1).map((_, index) => gainPlot(comparison, index + 1)) : [scorePlot(comparison)]),
    make("h2", "", solutions.length > 1 ? "Where they differ most" : "Tests"),
    scoresTable(comparison),
  ];
  return { title: "Scores", content };
}
