// Reads the data that data.rs puts in the page, and links its parts. Times are in ms, memory in KiB.

import { fixture, make } from "./dom.js";
import { largest } from "./figures.js";

/** @import { Over } from "./figures.js" */
/** @typedef {{value: number, text: string}} Score */
/** @typedef {{timeLimit: number | null, memoryLimit: number | null}} Limits */
/** @typedef {{name: string, verdict: string, score: Score | null, most: Score | null, blockedBy: string | null}} Group */
/** @typedef {Limits & {id: string, title: string, most: Score | null, lowerIsBetter: boolean}} StoredProblem */
/**
 * @typedef {object} StoredContestant
 * @property {string} name
 * @property {string | null} id
 * @property {Score} score
 * @property {boolean} incomplete
 * @property {boolean} pending The total may yet fall.
 * @property {number | null} rank
 * @property {number | null} solved Under ICPC rules, as is `penalty` where it is known.
 * @property {number | null} penalty
 * @property {string} gap
 * @property {(Score | null)[] | null} grades For each problem, under a round or adjustments.
 * @property {{problem: string | null, text: string}[]} notes
 */
/** @typedef {[number, string, number | null, number | null, number | null, string, number[], number]} StoredRun */
/** @typedef {{name: string, severity: string, place: string, message: string, test: string | null, passages: number[]}} Finding */
/**
 * @typedef {object} Audit
 * @property {boolean} sound
 * @property {string} headline
 * @property {string[]} reservations
 * @property {Finding[]} findings
 * @property {[string, string, string][] | null} timing A label, a time and a note.
 * @property {string[]} notChecked
 */
/**
 * @typedef {object} SolutionTotals
 * @property {number} submission Its place among all of them.
 * @property {Score | null} total
 * @property {Score | null} mean
 * @property {Score} relative
 * @property {number} failed
 * @property {number | null} wins Against the first solution, as are `losses` and `ties`.
 * @property {number | null} losses
 * @property {number | null} ties
 */
/** @typedef {{name: string, verdicts: string[], scores: (Score | null)[], relative: number[], spread: Score}} TestScores */
/** @typedef {{problem: string, direction: string, leftOut: number, solutions: SolutionTotals[], tests: TestScores[]}} Comparison */
/**
 * @typedef {object} Outcome
 * @property {string} path
 * @property {string | null} language
 * @property {string | null} worker
 * @property {string} verdict
 * @property {Score | null} score
 * @property {Score | null} most
 * @property {boolean} counted
 * @property {string | null} extent How many of the tests were run, if the verdict is not final.
 * @property {string | null} whyScore Where the verdict and the score seem to disagree.
 * @property {string[]} remarks
 * @property {string | null} expected
 * @property {"met" | "missed" | "undecided" | "unjudged" | null} standing Under `verify`.
 * @property {Over} over
 * @property {Group[]} groups
 * @property {number[]} notes Passages: the compiler's text or the cause of a JE, a hint, and warnings.
 * @property {number[]} sources Passages.
 */
/**
 * @typedef {object} Stored
 * @property {string} isolation
 * @property {string} accounting
 * @property {[string, string][]} verdicts
 * @property {Score | null} most
 * @property {string | null} partial Why the results are not final.
 * @property {string | null} round
 * @property {"best" | "last"} choice Which of several submissions counts.
 * @property {string} onPending
 * @property {StoredProblem[]} problems
 * @property {Audit[] | null} audits Under `verify`, for each problem.
 * @property {Comparison[]} comparisons Under `test`, for each scored problem.
 * @property {{problem: number, name: string, sample: boolean}[]} tests
 * @property {StoredContestant[]} contestants
 * @property {(Outcome & Limits & {problem: number, contestant: number | null, runs: StoredRun[]})[]} submissions
 * @property {{file: string, reason: string, contestant: number | null}[]} notGraded
 * @property {{severity: string, passages: number[]}[]} diagnostics
 */

/** @typedef {{name: string, sample: boolean, number: number}} Test */
/** @typedef {StoredProblem & {tests: Test[], submissions: Submission[]}} Problem */
/** @typedef {StoredContestant & {notGraded: number, handedIn: Map<Problem, Submission[]>}} Contestant */
/**
 * @typedef {object} Run
 * @property {Test} test
 * @property {string} verdict
 * @property {number | null} time
 * @property {number | null} wall
 * @property {number | null} memory
 * @property {Over} over
 * @property {string} remark
 * @property {number[]} passages
 */
/**
 * @typedef {object} Links
 * @property {string} key Names it in an address, also after grading again.
 * @property {Problem} problem
 * @property {Contestant | null} contestant
 * @property {Run[]} runs
 * @property {number} passed
 * @property {number | null} time The most on any test, as is `memory`.
 * @property {number | null} memory
 */
/** @typedef {Outcome & Limits & Links} Submission */

/** @type {Stored} */
export const stored = JSON.parse(fixture("#results").textContent);

/** What each verdict stands for, from best to worst. */
export const meanings = new Map(stored.verdicts);

/** @type {Problem[]} */
export const problems = stored.problems.map((problem) => ({ ...problem, tests: [], submissions: [] }));

const allTests = stored.tests.map(({ problem, name, sample }) => {
  const test = { name, sample, number: problems[problem].tests.length + 1 };
  problems[problem].tests.push(test);
  return test;
});

/** @type {Contestant[]} */
export const contestants = stored.contestants.map((one) => ({ ...one, notGraded: 0, handedIn: new Map() }));

export const higherIsBetter = !problems.some((problem) => problem.lowerIsBetter);

export const notGraded = stored.notGraded.map((file) => {
  const contestant = file.contestant === null ? null : contestants[file.contestant];
  if (contestant) contestant.notGraded += 1;
  return { ...file, contestant };
});

/** @type {Map<string, Submission>} */
export const submissions = new Map();
for (const one of stored.submissions) {
  const problem = problems[one.problem];
  const contestant = one.contestant === null ? null : contestants[one.contestant];
  const runs = one.runs.map(([test, verdict, time, wall, memory, remark, passages, killed]) => {
    const over = { time: killed > 0 && verdict === "TLE", memory: killed > 0 && verdict === "MLE" };
    return { test: allTests[test], verdict, time, wall, memory, over, remark, passages };
  });
  let key = one.path;
  for (let copy = 2; submissions.has(key); copy += 1) key = `${one.path}~${copy}`;
  const submission = {
    ...one,
    key,
    problem,
    contestant,
    runs,
    timeLimit: one.timeLimit ?? problem.timeLimit,
    memoryLimit: one.memoryLimit ?? problem.memoryLimit,
    passed: runs.filter((run) => run.verdict === "AC").length,
    time: largest(runs.map((run) => run.time)),
    memory: largest(runs.map((run) => run.memory)),
  };
  submissions.set(key, submission);
  problem.submissions.push(submission);
  const others = contestant?.handedIn.get(problem) ?? [];
  // The one that counts comes first.
  contestant?.handedIn.set(problem, one.counted ? [submission, ...others] : [...others, submission]);
}

/**
 * What counts towards the total.
 * @type {(contestant: Contestant, problem: Problem) => Score | null}
 */
export const gradeOf = ({ grades, handedIn }, problem) =>
  (grades ? grades[problems.indexOf(problem)] : handedIn.get(problem)?.[0].score) ?? null;

/** @type {(verdict: string) => boolean} */
export const isFailure = (verdict) => verdict !== "AC" && verdict !== "SKIP";

/** @type {string[] | undefined} Most of the page's bytes, so they are parsed only when one is wanted. */
let storedPassages;

/**
 * The only markup that the script inserts: passage.html wrote it, escaping the text.
 * @param {number[]} numbers
 * @returns {HTMLElement}
 */
export function quoted(numbers) {
  const all = (storedPassages ??= /** @type {string[]} */ (JSON.parse(fixture("#passages").textContent)));
  const element = make("div", "passages");
  // eslint-disable-next-line no-restricted-properties
  element.innerHTML = numbers.map((number) => all[number]).join("");
  return element;
}
