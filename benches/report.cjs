// Measures the report of 1,000 submissions of 50 tests in Chromium. docs/html.md says how to run it.

const fs = require("node:fs");
const path = require("node:path");
const { largeClass } = require("../tests/browser/documents.cjs");
const { Site } = require("../tests/browser/support.cjs");

/** @import { Page } from "playwright-core" */

const ROUNDS = 5;

/** @type {[string, string, string?][]} What is timed, the element to click, and the text to type in it instead. */
const STEPS = [
  ["sort the scoreboard", "th.result button"],
  ["filter the scoreboard", "input", "student-1"],
  ["list the submissions", "nav a:nth-child(2)"],
  ["sort the submissions", "th.number button"],
  ["filter the submissions", "input", "problem-2"],
  ["open the first submission", "tbody a"],
  ["open a problem", ".facts a:nth-child(2)"],
];

/**
 * Milliseconds from the action, or else from the start of loading, until the next frame is drawn.
 * @type {(page: Page, selector?: string, text?: string) => Promise<number>}
 */
const timed = (page, selector, text) =>
  page.evaluate(
    async ([selector, text]) => {
      const start = selector ? performance.now() : 0;
      const element = selector && document.querySelector(selector);
      if (element instanceof HTMLInputElement) {
        element.value = text ?? "";
        element.dispatchEvent(new Event("input"));
      } else if (element instanceof HTMLElement) {
        element.click();
        if (element.matches("a")) await new Promise((done) => addEventListener("hashchange", done, { once: true }));
      } else if (selector) {
        throw new Error(`no ${selector}`);
      }
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
      return performance.now() - start;
    },
    [selector, text],
  );

/**
 * The CPU time of the page's process so far, in ms. A busy host hardly changes it.
 * @type {(page: Page) => Promise<number>}
 */
async function processTime(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const { metrics } = await session.send("Performance.getMetrics");
  return (metrics.find(({ name }) => name === "ProcessTime")?.value ?? NaN) * 1000;
}

/** @type {(values: number[]) => number} */
const median = (values) => Math.round(values.sort((a, b) => a - b)[Math.floor(values.length / 2)]);

async function main() {
  const site = new Site();
  site.render(largeClass(200, 5), "large");
  for (const name of ["large.json", "large.html"]) {
    console.log(`${name}: ${(fs.statSync(path.join(site.folder, name)).size / 1e6).toFixed(1)} MB`);
  }
  const steps = [["load"], ...STEPS];
  const samples = steps.map(() => ({ elapsed: /** @type {number[]} */ ([]), cpu: /** @type {number[]} */ ([]) }));
  for (let round = 0; round < ROUNDS; round += 1) {
    const page = await site.open("large.html");
    let used = 0;
    for (const [index, [, selector, text]] of steps.entries()) {
      samples[index].elapsed.push(await timed(page, selector, text));
      const total = await processTime(page);
      samples[index].cpu.push(total - used);
      used = total;
    }
  }
  samples.forEach(({ elapsed, cpu }, index) => {
    console.log(`${steps[index][0]}: ${median(elapsed)} ms elapsed, ${median(cpu)} ms of CPU`);
  });
  await site.close();
}

main();
