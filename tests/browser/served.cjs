// A workspace with a roster and one round, its server, and people who visit it.

const assert = require("node:assert/strict");
const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");
const { JUDGE, Site, TARGET, firefoxPreferences, launch } = require("./support.cjs");

/** @import { ChildProcess } from "node:child_process" */
/** @import { Page } from "playwright-core" */

const PHONE = { width: 360, height: 740 };
const LAPTOP = { width: 1280, height: 800 };
const MARKUP = "<img src=x onerror=alert(1)>";
const ENVIRONMENT = { ...process.env, JUDGE_CACHE_DIR: path.join(TARGET, "tmp/cache") };
const STATEMENT = `# Sum

Print $a + b$, where $0 \\le a, b \\le 10^6$. Use no vector<int>. <script>alert(1)</script>

$$s = \\sum_{i=1}^{2} x_i$$

![Two bars](bars.svg)
`;
const PICTURE = `<svg xmlns="http://www.w3.org/2000/svg" width="180" height="40"><script>alert(1)</script>
<rect width="60" height="40" fill="#25ab6b"/><rect x="64" width="116" height="40" fill="#5b7bf2"/></svg>`;

/**
 * So many minutes from now.
 * @type {(minutes: number) => string}
 */
const at = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString().replace(/\.\d+/, "");

class Served extends Site {
  /** @type {ChildProcess | undefined} */
  server;
  url = "";
  /** @type {Record<string, string>} */
  passwords = {};

  /** @type {(...words: string[]) => any} */
  json(...words) {
    const ran = spawnSync(JUDGE, [...words, "--json"], { cwd: this.folder, env: ENVIRONMENT, encoding: "utf8" });
    assert.equal(ran.status, 0, ran.stderr);
    return JSON.parse(ran.stdout);
  }

  /** @type {(rules: string) => void} */
  writeRound(rules) {
    this.write("judge.toml", `roster = "roster.csv"\n[[rounds]]\nname = "Round 1"\nproblems = ["sum", "echo"]\n${rules}\n`);
  }

  /**
   * In `sum`, the group `small` is worth 40 and `large` 60.
   * @type {(rules: string) => Promise<void>}
   */
  async start(rules) {
    this.write("roster.csv", `id,name,role\nann,Student A,\nbob,B ${MARKUP},\nsam,Teacher,staff\n`);
    this.write("problems/sum/statement.md", STATEMENT);
    this.write("problems/sum/bars.svg", PICTURE);
    this.write("problems/sum/problem.toml", '[[groups]]\nname = "small"\npoints = 40\n[[groups]]\nname = "large"\npoints = 60\n');
    const tests = [["sum/tests/sample/1", "1 2", "3"], ["sum/tests/small/1", "20 22", "42"], ["sum/tests/large/1", "271828 1", "271829"]];
    for (const [name, input, answer] of [...tests, ["echo/tests/1", "a", "a"]]) {
      this.write(`problems/${name}.in`, `${input}\n`);
      this.write(`problems/${name}.ans`, `${answer}\n`);
    }
    this.writeRound(rules);
    for (const { id, password } of this.json("accounts").accounts) this.passwords[id] = password;
    await this.serve("0");
    this.browser = await launch(firefoxPreferences({}));
  }

  /** @type {(address: string) => Promise<void>} */
  async serve(address) {
    const words = ["serve", "--listen", address, "--json"];
    const server = spawn(JUDGE, words, { cwd: this.folder, env: ENVIRONMENT, stdio: ["ignore", "pipe", "ignore"] });
    this.server = server;
    this.url = JSON.parse((await once(readline.createInterface(server.stdout), "line"))[0]).url;
  }

  async stop() {
    if (this.server?.kill("SIGINT")) await once(this.server, "exit");
  }

  /** @type {(place: string) => Promise<Page>} */
  async visit(place) {
    assert.ok(this.browser);
    const page = await this.browser.newPage({ viewport: LAPTOP });
    // Firefox also lays out a formula of which only a part has arrived, and reports that. The tests look at the whole one.
    page.on("pageerror", (error) => String(error).includes("Incorrect number of children") || this.mishaps.push(String(error)));
    page.on("console", (message) => message.text().startsWith("refused") && this.mishaps.push(message.text()));
    page.on("request", (request) => [this.url, "data:"].some((it) => request.url().startsWith(it)) || this.mishaps.push(request.url()));
    page.on("dialog", (dialog) => (dialog.type() === "confirm" ? dialog.accept() : this.mishaps.push(dialog.message()) && dialog.dismiss()));
    await page.addInitScript(() => addEventListener("securitypolicyviolation", (it) => console.log(`refused ${it.effectiveDirective}`)));
    await page.goto(this.url + place);
    return page;
  }

  /**
   * By keyboard, on the way to the round.
   * @type {(id: string) => Promise<Page>}
   */
  async logIn(id) {
    const page = await this.visit("/rounds/Round%201");
    await page.getByLabel("Id").pressSequentially(id);
    await page.keyboard.press("Tab");
    await page.keyboard.type(`${this.passwords[id]}\n`);
    await arrive(page, "Round 1");
    return page;
  }

  /**
   * The totals that `judge grade` gives the zip on staff's page.
   * @type {(staff: Page, ...fields: string[]) => Promise<unknown[][]>}
   */
  async gradeExport(staff, ...fields) {
    await go(staff, "Staff");
    const url = (await staff.getByRole("link", { name: "submissions.zip" }).getAttribute("href")) ?? "";
    const bytes = await staff.evaluate(async (url) => [...new Uint8Array(await (await fetch(url)).arrayBuffer())], url);
    this.write("export.zip", Buffer.from(bytes));
    /** @type {Record<string, unknown>[]} */
    const rows = this.json("grade", "--round", "Round 1", "export.zip").contestants;
    return rows.map((row) => fields.map((field) => row[field])).sort();
  }

  async close() {
    await this.stop();
    await super.close();
    assert.deepEqual(this.mishaps, []);
  }
}

/**
 * Waits for the page with this heading, and for its script.
 * @type {(page: Page, name: string | RegExp) => Promise<void>}
 */
async function arrive(page, name) {
  await page.locator("h1", { hasText: name }).waitFor();
  await page.locator(".theme").waitFor();
}

/** @type {(page: Page, tab: string, heading?: string) => Promise<void>} */
async function go(page, tab, heading = tab) {
  await leave(page, () => page.locator("nav a", { hasText: tab }).click());
  await arrive(page, heading);
}

/**
 * Waits for the page that follows, which may have the same address.
 * @type {(page: Page, action: () => Promise<unknown>) => Promise<void>}
 */
async function leave(page, action) {
  await Promise.all([page.waitForEvent("load"), action()]);
}

/** @type {(page: Page, name: string) => Promise<void>} */
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
/** @type {(page: Page, selector: string, words: string | RegExp) => Promise<void>} */
const see = (page, selector, words) => page.locator(selector, { hasText: words }).first().waitFor();

/** @type {(page: Page, problem: string) => Promise<void>} */
async function openProblem(page, problem) {
  await go(page, "Problems", "Round 1");
  await page.getByRole("link", { name: problem }).click();
  await arrive(page, problem);
}

/**
 * Types a program, and watches for its verdict.
 * @type {(page: Page, problem: string, source: string, verdict: string) => Promise<void>}
 */
async function handIn(page, problem, source, verdict) {
  await openProblem(page, problem);
  await page.getByLabel("Language").selectOption("python");
  await page.getByLabel("Source").fill(source);
  await press(page, "Hand in");
  await see(page, "#verdict", verdict);
}

/**
 * The page fits both screens, and each of its fields has a name. $SCREENSHOTS names a folder for pictures of it.
 * @type {(page: Page, name: string) => Promise<void>}
 */
async function inspect(page, name) {
  for (const [screen, size] of Object.entries({ phone: PHONE, laptop: LAPTOP })) {
    await page.setViewportSize(size);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is wider than a ${screen}`);
    const folder = process.env.SCREENSHOTS;
    if (folder) {
      await page.emulateMedia({ colorScheme: screen === "phone" ? "dark" : "light" });
      fs.mkdirSync(folder, { recursive: true });
      await page.screenshot({ path: path.join(folder, `${name}-${screen}.png`), fullPage: true });
    }
  }
  const fields = page.locator("input:not([type=hidden]), select, textarea");
  assert.deepEqual(await fields.evaluateAll((all) => all.filter((it) => !it.closest("label") && !it.ariaLabel).map((it) => it.getAttribute("name"))), []);
  assert.equal(await page.locator("[onerror], main script").count(), 0);
}

module.exports = { MARKUP, Served, arrive, at, go, handIn, inspect, leave, openProblem, press, see };
