// Contestants by problems.

import { address } from "./address.js";
import { make } from "./dom.js";
import { counted } from "./figures.js";
import { badge, heading, link, meter, outOf, quiet, scoreNotes, submissionAddress, tiles } from "./parts.js";
import { contestants, gradeOf, higherIsBetter, notGraded, problems, stored, submissions } from "./results.js";
import { table } from "./table.js";

/** @import { Child } from "./dom.js" */
/** @import { View } from "./parts.js" */
/** @import { Contestant, Problem } from "./results.js" */
/** @import { Column } from "./table.js" */

/** @type {[string, string, (contestant: Contestant) => boolean][]} */
const CASES = [
  ["missing", "A problem without a result", ({ handedIn }) => handedIn.size < problems.length],
  ["nothing", "Nothing graded", ({ handedIn }) => handedIn.size === 0],
  ["several", "Several submissions", ({ handedIn }) => [...handedIn.values()].some((all) => all.length > 1)],
  ["incomplete", "Incomplete total", ({ incomplete }) => incomplete],
  ["not-graded", "Files not graded", (contestant) => contestant.notGraded > 0],
  ["noted", "Late, adjusted or noted", ({ notes }) => notes.length > 0],
];

const totals = contestants.map(({ score }) => score.value).sort((a, b) => b - a);
const isRanked = contestants.every(({ rank }) => rank !== null);
const isIcpc = contestants.some(({ solved }) => solved !== null);

/** @type {Column<Contestant>[]} */
const icpcColumns = [
  { id: "solved", title: "Solved", kind: "number", key: ({ solved }) => solved, cell: ({ solved }) => String(solved) },
  { id: "penalty", title: "Penalty", kind: "number", key: ({ penalty }) => penalty,
    cell: ({ penalty }) => String(penalty ?? "unknown"), lowestFirst: true },
];

/** @type {(problem: Problem) => Column<Contestant>} */
function problemColumn(problem) {
  const solved = problem.submissions.filter((one) => one.counted && one.verdict === "AC").length;
  return {
    id: `problem:${problem.id}`,
    title: problem.id,
    kind: "result",
    lowestFirst: problem.lowerIsBetter,
    foot: link(address("problem", { id: problem.id }), `${solved} solved`),
    key(contestant) {
      const unscored = contestant.handedIn.has(problem) ? (problem.lowerIsBetter ? 1 : -1) * Number.MAX_VALUE : null;
      return gradeOf(contestant, problem)?.value ?? unscored;
    },
    cell(contestant) {
      const { handedIn, gap, notes } = contestant;
      const [all, score] = [handedIn.get(problem), gradeOf(contestant, problem)];
      const note = notes.find((one) => one.problem === problem.id);
      const mark = note && make("small", { title: note.text }, " note");
      if (!all && score) return make("span", "cell", score.text, mark);
      if (!all) return make("span", { class: "nothing", role: "img", "aria-label": gap, title: gap }, "–");
      const { verdict, extent } = all[0];
      return make(
        "a",
        { class: `cell ${verdict}`, href: submissionAddress(all[0]) },
        make("b", "", verdict),
        ` ${score?.text ?? (verdict === "JE" ? "?" : "–")}`,
        extent && make("small", "", " partial"),
        all.length > 1 && make("small", "", ` ${stored.choice} of ${all.length}`),
        mark,
      );
    },
  };
}

/** @type {(contestant: Contestant) => Child[]} */
function nameCell({ name, handedIn, notGraded: files, gap }) {
  return [
    handedIn.size > 0 ? link(address("submissions", { contestant: name }), name) : name,
    handedIn.size + files === 0 && make("small", "quiet", ` ${gap}`),
    files > 0 && make("small", "", " ", link(address("not-graded", { contestant: name }), `${files} not graded`)),
  ];
}

/** @type {(contestant: Contestant) => Child[]} */
function totalCell({ score, incomplete, pending }) {
  if (!higherIsBetter || pending) return [make("strong", "", score.text, incomplete && " ?")];
  const full = stored.most?.value ?? totals[0];
  return [make("strong", "", incomplete && "≥ ", score.text), meter(score.value / full)];
}

/** @type {() => Child} */
function notice() {
  const errors = [...submissions.values()].filter((one) => one.verdict === "JE").length;
  const pending = contestants.filter((one) => one.pending).length;
  const { length: diagnostics } = stored.diagnostics;
  const items = [
    errors > 0 && link(address("submissions", { verdict: "JE" }), counted(errors, "judge error")),
    pending > 0 && link(address("scoreboard", { show: "incomplete" }), `${counted(pending, "total")} to settle`),
    notGraded.length > 0 && link(address("not-graded"), `${counted(notGraded.length, "file")} not graded`),
    diagnostics > 0 && link(address("diagnostics"), counted(diagnostics, "diagnostic")),
  ].filter(Boolean);
  return items.length > 0 && make("p", "notice", make("strong", "", "Before you publish: "), items);
}

/** @type {() => Child[]} */
function noteSection() {
  const items = contestants.flatMap(({ name, notes }) =>
    notes.map(({ problem, text }) =>
      make("li", "", make("strong", "", make("bdi", "", name), problem !== null && `, ${problem}`), `: ${text}`),
    ),
  );
  return items.length > 0 ? [make("h2", "", "Notes"), make("ul", "notes", items)] : [];
}

/** @type {() => View} */
export function scoreboardView() {
  const all = [...submissions.values()];
  const middle = [Math.floor, Math.ceil].map((round) => totals[round((totals.length - 1) / 2)]);
  const median = Math.round((middle[0] + middle[1]) * 50) / 100;
  const board = table({
    noun: "contestant",
    rows: contestants,
    order: isIcpc ? (isRanked ? "rank" : "-solved") : higherIsBetter ? "-total" : isRanked ? "rank" : "name",
    words: ({ name, id }) => `${name} ${id ?? ""}`,
    columns: [
      { id: "rank", title: "#", kind: "rank", key: ({ rank }) => rank, cell: ({ rank }) => String(rank ?? "") },
      { id: "name", title: "Contestant", kind: "name", key: ({ name }) => name, cell: nameCell },
      ...(isIcpc ? icpcColumns : []),
      { id: "total", title: "Total", kind: "number", key: ({ score }) => score.value, cell: totalCell,
        lowestFirst: !higherIsBetter, foot: stored.most && quiet(`of ${stored.most.text}`) },
      ...problems.map(problemColumn),
    ],
    filters: [
      {
        id: "show",
        label: "Show",
        options: CASES.map(([id, text]) => [id, text]),
        keeps: (contestant, choice) => CASES.some(([id, , applies]) => id === choice && applies(contestant)),
      },
    ],
  });
  const gaps = new Set(contestants.filter(({ handedIn }) => handedIn.size < problems.length).map(({ gap }) => gap));
  const lowest = problems.filter(({ lowerIsBetter }) => lowerIsBetter).map(({ id }) => id).join(", ");
  const [sign, effect] = higherIsBetter ? ["≥", "be higher"] : ["?", "change"];
  const legend = [
    gaps.size > 0 && make("span", "", `– ${[...gaps].sort().join(", or ")}`),
    contestants.some((one) => one.pending) && make("span", "", `? ${stored.onPending}`),
    contestants.some((one) => one.incomplete && !one.pending) &&
      make("span", "", `${sign} a `, badge("JE"), ` or unclear work has no score, so the total may ${effect}`),
    ...scoreNotes(all.filter((one) => one.counted)),
    lowest && make("span", "", `Lower is better for ${lowest}, where only an accepted submission has a score.`),
    lowest && make("span", "", isRanked ? "Ranks go by problems solved, then by the lowest total." : "Such totals give no ranks."),
  ];
  const figures = tiles([
    ["Contestants", String(contestants.length)],
    ["Problems", String(problems.length)],
    ["Accepted", String(all.filter((one) => one.verdict === "AC").length), quiet(` / ${all.length}`)],
    ["Median total", higherIsBetter ? outOf({ score: { value: median, text: String(median) }, most: stored.most }) : "–"],
  ]);
  const top = heading("Scoreboard", stored.round !== null && quiet(stored.round));
  return { title: "Scoreboard", content: [top, notice(), figures, board, make("p", "legend", legend), ...noteSection()] };
}
