// Runs `judge` in a throw-away folder, and opens what it wrote in a headless browser: `chromium`, or what TEST_BROWSER names.

const assert = require("node:assert/strict");
const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { isDeepStrictEqual } = require("node:util");
const { chromium, firefox } = require("playwright-core");

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */

const TARGET = path.join(__dirname, "../../target");
const JUDGE = path.resolve(process.env.JUDGE ?? path.join(TARGET, "debug/judge"));
const BROWSER = process.env.TEST_BROWSER ?? "chromium";
const IS_FIREFOX = BROWSER.startsWith("firefox");

class Site {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), "judge-pages-"));
  /** @type {Browser | undefined} */
  browser;
  /** Those that the browser was started with. */
  preferences = {};
  /** @type {string[]} Errors, refusals of the page's policy, dialogs and requests. */
  mishaps = [];

  /** @type {(name: string, contents: string | Buffer) => void} */
  write(name, contents) {
    fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
    fs.writeFileSync(path.join(this.folder, name), contents);
  }

  /** @type {(...words: string[]) => void} */
  judge(...words) {
    const env = { ...process.env, JUDGE_CACHE_DIR: path.join(TARGET, "tmp/cache"), JUDGE_SETTINGS: "off" };
    const ran = spawnSync(JUDGE, words, { cwd: this.folder, env, stdio: ["ignore", "ignore", "pipe"] });
    assert.ok([0, 1, 3].includes(ran.status ?? -1), `${ran.error ?? ran.stderr}`);
  }

  /** @type {(document: object, name: string) => void} */
  render(document, name) {
    this.write(`${name}.json`, JSON.stringify(document));
    this.judge("report", `${name}.json`, "--html", `${name}.html`, "--feedback", name);
  }

  /** @type {(name: string, hash?: string, options?: BrowserContextOptions) => Promise<Page>} */
  async open(name, hash = "", options = {}) {
    const preferences = IS_FIREFOX ? firefoxPreferences(options) : {};
    if (!this.browser || !isDeepStrictEqual(preferences, this.preferences)) {
      await this.browser?.close();
      [this.browser, this.preferences] = [await launch(preferences), preferences];
    }
    for (const context of this.browser.contexts()) await context.close();
    const page = await this.browser.newPage({ offline: true, ...options });
    const url = pathToFileURL(path.join(this.folder, name)).href;
    page.on("pageerror", (error) => this.mishaps.push(String(error)));
    page.on("console", (message) => this.mishaps.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url) || this.mishaps.push(request.url()));
    page.on("dialog", (dialog) => this.mishaps.push(dialog.message()) && dialog.dismiss());
    // Firefox does not pass on its own messages about these.
    await page.addInitScript(() => addEventListener("securitypolicyviolation", (it) => console.log(`refused ${it.effectiveDirective}`)));
    await page.goto(url + hash);
    return page;
  }

  async close() {
    await this.browser?.close();
    fs.rmSync(this.folder, { recursive: true });
  }
}

/**
 * Firefox takes these options only when it starts.
 * @type {(options: BrowserContextOptions) => Record<string, number | boolean>}
 */
const firefoxPreferences = ({ colorScheme, javaScriptEnabled = true }) => ({
  "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
  "javascript.enabled": javaScriptEnabled,
});

/** @type {(firefoxUserPrefs: Record<string, number | boolean>) => Promise<Browser>} */
function launch(firefoxUserPrefs) {
  const places = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, BROWSER));
  const executablePath = places.find((place) => fs.existsSync(place));
  assert.ok(executablePath, `${BROWSER} is not on PATH`);
  // This channel drives Firefox as it is packaged. Playwright 1.66 sends it commands that ESR 153 does not know.
  if (IS_FIREFOX) return firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs });
  return chromium.launch({
    executablePath,
    // Chromium's sandbox refuses to start as root.
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"],
  });
}

/**
 * Waits for the view with this heading.
 * @type {(page: Page, name: string) => Promise<void>}
 */
const arrive = (page, name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();

/** @type {(page: Page, hash: string) => Promise<unknown>} */
const visit = (page, hash) =>
  page.evaluate(
    (hash) =>
      new Promise((shown) => {
        if (location.hash === hash) shown(null);
        addEventListener("hashchange", () => shown(null), { once: true });
        location.hash = hash;
      }),
    hash,
  );

/**
 * Follows every link that leads to another view, and calls `check` on each.
 * @type {(page: Page, check: (hash: string) => Promise<void>) => Promise<void>}
 */
async function tour(page, check) {
  const hashes = new Set([""]);
  for (const hash of hashes) {
    await visit(page, hash);
    await check(hash);
    for (const found of await page.$$eval("a", (links) => links.map((link) => link.hash))) hashes.add(found);
  }
}

/** @type {(page: Page, selector: string) => Promise<string[]>} */
const texts = async (page, selector) =>
  (await page.locator(selector).allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
/** @type {(page: Page) => Promise<string>} */
const names = async (page) => (await texts(page, "tbody th")).map((name) => name.split(" ")[0]).join(" ");
/** @type {(page: Page) => Promise<string>} */
const focused = async (page) => (await texts(page, ":focus"))[0];

module.exports = { JUDGE, Site, TARGET, firefoxPreferences, launch, arrive, focused, names, texts, tour, visit };
