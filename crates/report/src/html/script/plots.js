// Time and memory against the limits. The tables hold the same figures, for keyboards and screen readers.

import { make } from "./dom.js";
import { largest, showMemory, showTime, showUsed } from "./figures.js";
import { link, quiet, submissionAddress } from "./parts.js";
import { isFailure } from "./results.js";

/** @import { Run, Submission } from "./results.js" */

const MEASURES = /** @type {const} */ ([
  { title: "CPU time", field: "time", limit: "timeLimit", show: showTime },
  { title: "Memory", field: "memory", limit: "memoryLimit", show: showMemory },
]);

/** The scatter plot's axes are logarithmic, between these shares of the limit. */
const [LEAST_SHARE, MOST_SHARE] = [0.0005, 2.5];

/** @type {(title: string, note: string, ...content: HTMLElement[]) => HTMLElement} */
export const plot = (title, note, ...content) =>
  make("figure", "card plot", make("figcaption", "", title, " ", quiet(note)), content);

/**
 * A bar for each test.
 * @param {Submission} submission
 * @param {(run: Run) => void} reveal
 * @returns {HTMLElement}
 */
export function usagePlots(submission, reveal) {
  const plots = MEASURES.map((measure) => {
    const { title, field, show } = measure;
    const [peak, limit] = [submission[field], submission[measure.limit]];
    const top = (largest([peak, limit]) || 1) * 1.15;
    const bars = submission.runs.map((run) => {
      const bar = make("span", {
        class: `column ${run.verdict}${isFailure(run.verdict) ? " failed" : ""}`,
        title: `${run.test.name}: ${run.verdict} ${showUsed(run, field)}`,
        "--share": (run[field] ?? 0) / top,
      });
      bar.addEventListener("click", () => reveal(run));
      return bar;
    });
    const line = limit !== null && make("span", { class: "level limit", "--at": limit / top }, `limit ${show(limit)}`);
    const share = limit && peak ? `, ${Math.round((peak / limit) * 100)}% of the limit` : "";
    const note = submission.over[field] ? `over ${show(peak)}, where it was stopped` : `at most ${show(peak)}${share}`;
    const area = make("div", { class: "area columns", role: "img", "aria-label": `${title} by test` }, bars, line);
    const axis = make("div", "axis", quiet("test 1"), quiet("× failed"), quiet(String(bars.length)));
    return plot(title, note, area, axis);
  });
  return make("div", "pair", plots);
}

/**
 * A point for each submission, at the most that it used as a share of its own limits.
 * @param {Submission[]} judged
 * @returns {HTMLElement | false}
 */
export function scatterPlot(judged) {
  /** @type {(share: number) => number} */
  const place = (share) =>
    Math.log(Math.min(Math.max(share, LEAST_SHARE), MOST_SHARE) / LEAST_SHARE) / Math.log(MOST_SHARE / LEAST_SHARE);
  const points = judged.flatMap((submission) => {
    const { time, memory, timeLimit, memoryLimit, verdict, path } = submission;
    if (time === null || memory === null || !timeLimit || !memoryLimit) return [];
    const point = link(submissionAddress(submission), verdict === "AC" ? "●" : "×");
    point.className = `point ${verdict}`;
    point.title = `${path}: ${verdict}, ${showUsed(submission, "time")}, ${showUsed(submission, "memory")}`;
    point.tabIndex = -1;
    point.style.setProperty("--x", String(place(time / timeLimit)));
    point.style.setProperty("--y", String(place(memory / memoryLimit)));
    return [point];
  });
  const lines = [0.01, 0.1, 1].flatMap((share) =>
    [["level", "memory"], ["upright", "time"]].map(([direction, measure]) => {
      const [kind, text] = share === 1 ? [`${direction} limit`, `${measure} limit`] : [direction, `${share * 100}%`];
      return make("span", { class: kind, "--at": place(share) }, make("span", "", text));
    }),
  );
  const label = "Each submission's time and memory as shares of the limits";
  const area = make("div", { class: "area scatter", role: "img", "aria-label": label }, lines, points);
  return points.length > 0 && plot("Time and memory", "● accepted, × not; logarithmic axes", area);
}
