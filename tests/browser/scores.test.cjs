// Scores that would mislead without a word beside them.

const assert = require("node:assert/strict");
const { after, afterEach, test } = require("node:test");
const { document: results, result } = require("./documents.cjs");
const { Site, texts, tour, visit } = require("./support.cjs");

const site = new Site();
afterEach(() => assert.deepEqual(site.mishaps.splice(0), []));
after(() => site.close());

test("every view of a partial run says so", async () => {
  site.render(results(["ann"], ["sum"], [{ ...result("ann", "sum", ["AC"]), tests_left_out: 9 }]), "some");
  const page = await site.open("some.html");
  assert.deepEqual(await texts(page, ".cell"), ["AC 100 partial"]);
  await tour(page, async (hash) => {
    assert.equal((await texts(page, ".notice"))[0], "Partial results: only some of the tests were run.", hash);
  });
  await visit(page, "#view=submission&id=submissions/ann/sum.c");
  assert.deepEqual(await texts(page, ".outcome"), ["AC Accepted (1 of 10 tests run)"]);
  assert.deepEqual(await texts(await site.open("some/ann.html"), ".grand"), ["partial: 100 / 100"]);
});

test("what a run did not reach is not called missing", async () => {
  const all = results(["ann", "bob"], ["sum", "sort"], [result("ann", "sum", ["AC"])]);
  site.render({ ...all, partial: ["some-submissions"] }, "paths");
  const page = await site.open("paths.html");
  assert.match((await texts(page, "tbody tr"))[1], /bob nothing graded/);
  await tour(page, async (hash) => assert.doesNotMatch(await page.locator("main").ariaSnapshot(), /handed in/, hash));
});

test("a failure with the full score, and skipped tests, are explained", async () => {
  const full = { ...result("ann", "sum", ["WA", "AC"]), score: 100 };
  const skipping = { ...result("bob", "sum", ["AC", "WA", "SKIP"]), stopped_early: false };
  site.render(results(["ann", "bob"], ["sum"], [full, skipping]), "odd");
  const page = await site.open("odd.html");
  for (const hash of ["#view=scoreboard", "#view=submissions"]) {
    await visit(page, hash);
    assert.match(await page.innerText(".legend"), /^WA 100: Only samples fail\./, hash);
  }
  await visit(page, "#view=submission&id=submissions/ann/sum.c");
  assert.match(await page.innerText(".notice"), /^Only samples fail\./);
  await visit(page, "#view=submission&id=submissions/bob/sum.c");
  assert.match(await page.innerText(".notice"), /^1 test was not run: an earlier failure had settled/);
});

test("where lower is better, the lowest accepted score leads", async () => {
  /** @type {[string, string, number][]} */
  const scores = [["ann", "AC", 50], ["bob", "RE", 0], ["cy", "AC", 3]];
  const all = scores.map(([name, verdict, score]) => ({ ...result(name, "tour", [verdict]), score, max_score: null }));
  const problems = [{ id: "tour", lower_is_better: true }];
  site.render({ ...results(["ann", "bob", "cy"], [], all), problems }, "lowest");
  const page = await site.open("lowest.html");
  assert.deepEqual(await texts(page, "tbody tr"), ["1 cy 3 AC 3", "2 ann 50 AC 50", "3 bob – RE –"]);
});

test("a round's grades and notes stand beside what the tests gave", async () => {
  const round = {
    name: "hw1",
    problems: ["sum"],
    points: {},
    rules: "homework",
    due: "2020-01-17T23:59:00+01:00",
    late: { per_day: 0.25 },
    counts: "best",
    reveal: "samples",
    time_zone: "+01:00",
  };
  const late = { ...result("ann", "sum", ["AC"]), arrival: { time: "2020-01-18T09:00:00+01:00" } };
  const marked = { ...result("bob", "sum", ["AC"]), arrival: { late: true } };
  const adjustments = [{ contestant: "cy", problem: "sum", score: 80, comment: "<b>On paper</b>" }];
  site.render({ ...results(["ann", "bob", "cy"], ["sum"], [late, marked]), round, adjustments }, "round");
  const page = await site.open("round.html");
  assert.deepEqual(await texts(page, ".cell"), ["AC 100 note", "80 note", "AC 75 note"]);
  assert.deepEqual(await texts(page, "tbody strong"), ["100 ?", "80", "75"]);
  assert.deepEqual(await texts(page, ".notes li"), [
    "ann, sum: handed in 2020-01-18 09:00 +01:00, 1 day late: 25% off 100",
    "bob, sum: marked late, but by how much is not known",
    "cy, sum: score set by the teacher; <b>On paper</b>",
  ]);
  assert.match(await page.innerText(".notice"), /1 total to settle/);
  await visit(page, "#view=submission&id=submissions/ann/sum.c");
  assert.match(await page.innerText(".grade"), /^Grade: 75 \/ 100 · handed in/);
  assert.deepEqual(await texts(await site.open("round/bob.html"), ".grand"), ["not final: 100 / 100"]);
  assert.match(await (await site.open("round/cy.html")).innerText("tbody"), /<b>On paper<\/b>\s+80 \/ 100/);
});

test("solutions to a scored problem are compared, with a bar for each test", async () => {
  site.write("tour/check.py", "import sys\nprint('points', int(open(sys.argv[2]).read()), file=sys.stderr)\nsys.exit(7)");
  [1, 2, 3, 4].forEach((n) => site.write(`tour/${n}.in`, `${n}\n`));
  site.write("old.py", "print(20)");
  site.write("new.py", "print([40, 20, 10][int(input()) - 1])");
  const options = ["-p", "tour", "--checker", "tour/check.py", "--objective", "max"];
  site.judge("test", "old.py", "new.py", ...options, "--html", "compared.html");
  const page = await site.open("compared.html");
  assert.deepEqual(await texts(page, "[aria-label=totals] tbody tr"), ["old.py 87.50% 80 20 0", "new.py 62.50% 70 17.5 1 2 1 1"]);
  assert.deepEqual(await texts(page, "[aria-label=tests] tbody tr"), ["4 20 RE 100.00%", "1 20 40 50.00%", "3 20 10 50.00%", "2 20 20 0.00%"]);
  const bars = await page.$$eval(".rise", (all) => all.map((bar) => `${bar.className}, ${bar.getAttribute("title")}`));
  assert.deepEqual(bars, [
    "rise good, 1: 40 against 20",
    "rise plain, 2: 20 against 20",
    "rise bad, 3: 10 against 20",
    "rise bad failed, 4: RE against 20",
  ]);
  await page.locator(".rise.failed").click();
  await page.getByText("IndexError").first().waitFor();

  site.judge("test", "new.py", ...options, "--html", "alone.html");
  assert.deepEqual(await texts(await site.open("alone.html"), ".signed .level"), ["0", "40"]);
});
