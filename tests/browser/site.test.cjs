// A homework, an ICPC contest and an IOI contest, each from the login to the export.

const assert = require("node:assert/strict");
const path = require("node:path");
const { test } = require("node:test");
const { MARKUP, Served, arrive, at, go, handIn, inspect, leave, openProblem, press, see } = require("./served.cjs");
const { texts } = require("./support.cjs");

/** @import { TestContext } from "node:test" */

const SUM = "print(sum(map(int, input().split())))";
const SMALL = "print(min(sum(map(int, input().split())), 99))";

/** @type {(context: TestContext, rules: string) => Promise<InstanceType<typeof Served>>} */
async function start(context, rules) {
  const site = new Served();
  context.after(() => site.close());
  await site.start(rules);
  return site;
}

test("homework", async (context) => {
  const site = await start(context, `due = ${at(-60)}\nlate = { per_day = 0.1, days = 3 }`);
  const stranger = await site.visit("/");
  await stranger.getByLabel("Id").fill("ann");
  await stranger.getByLabel("Password").fill("guess");
  await press(stranger, "Log in");
  await see(stranger, "[role=alert]", "The id or the password is wrong.");
  await inspect(stranger, "login");

  const ann = await site.logIn("ann");
  await see(ann, "#clock", /Late, 10% off, for 2[23]:/);
  await openProblem(ann, "Sum");
  await see(ann, "article", "Use no vector<int>. <script>alert(1)</script>");
  assert.equal(await ann.locator("article math").count(), 3);
  const [sign, below, above, ...more] = await ann.locator("munderover > *").evaluateAll((all) => all.map((it) => it.getBoundingClientRect().top));
  assert.ok(above < sign && sign < below && !more.length, "the sum has its limits above and below");
  assert.equal(await ann.getByAltText("Two bars").evaluate((it) => /** @type {HTMLImageElement} */ (it).naturalWidth), 180);
  await ann.getByRole("button", { name: "Copy" }).first().click();
  await ann.getByText("Try an input of your own").click();
  await ann.getByLabel("Input", { exact: true }).press("Control+v");
  assert.equal(await ann.getByLabel("Input", { exact: true }).inputValue(), "1 2\n");

  await ann.getByLabel("Source").pressSequentially("if 1:\n");
  await ann.keyboard.press("Tab");
  await ann.keyboard.type("print(4)");
  await ann.keyboard.press("Escape");
  await ann.keyboard.press("Tab");
  assert.equal(await ann.locator(":focus").getAttribute("name"), "files");
  await press(ann, "Run on the samples");
  await see(ann, "[role=alert]", "Choose the language.");
  await ann.getByLabel("Language").selectOption("python");
  await ann.reload();
  await arrive(ann, "Sum");
  assert.equal(await ann.getByLabel("Source").inputValue(), "if 1:\n    print(4)");
  await press(ann, "Run on the samples");
  await see(ann, ".run-result ins", "4");
  await inspect(ann, "problem");
  await ann.getByLabel("Source").fill("print(input()[::-1])");
  await ann.getByText("Try an input of your own").click();
  await press(ann, "Run on this input");
  await see(ann, ".run-result pre", "2 1");

  await handIn(ann, "Sum", `import time; time.sleep(0.3) # ${MARKUP}\n${SMALL}`, "Wrong answer");
  await see(ann, "#verdict", "36 / 100");
  await see(ann, "pre", MARKUP);
  assert.doesNotMatch(await ann.content(), /271828/);
  await inspect(ann, "submission");
  await openProblem(ann, "Sum");
  site.write("mine.py", SUM);
  await ann.locator("[type=file]").setInputFiles(path.join(site.folder, "mine.py"));
  await see(ann, "#chosen", "The files are sent");
  await inspect(ann, "problem-again");
  await press(ann, "Hand in");
  await see(ann, "#verdict", "90 / 100");
  await go(ann, "Submissions");
  await inspect(ann, "own-submissions");
  await go(ann, "Problems", "Round 1");

  const sam = await site.logIn("sam");
  await go(sam, "People");
  await inspect(sam, "people");
  await sam.getByRole("link", { name: "Student A" }).click();
  await arrive(sam, "Student A");
  await sam.getByLabel("Due").fill(at(120).slice(0, 16));
  await sam.getByLabel("Reason, for the record").fill("Was ill");
  await leave(sam, () => press(sam, "Set the due time"));
  await see(ann, "#clock", "Due in");
  await sam.getByLabel("Problem").selectOption("echo");
  await sam.getByLabel("Score").fill("25");
  await sam.getByLabel("Reason, which they are shown").fill(`Shown in class ${MARKUP}`);
  await leave(sam, () => press(sam, "Set the score"));
  await see(ann, ".grand", "125 / 200");
  await inspect(ann, "round");
  await go(sam, "Scoreboard");
  await inspect(sam, "grades");
  assert.deepEqual(await site.gradeExport(sam, "id", "score"), [["ann", 125], ["bob", 0]]);
  const header = "Student,ID,SIS User ID,SIS Login ID,Section,Round 1 (7)\nPoints Possible,,,,,10\n";
  site.write("canvas.csv", `${header}Student A,11,,,One,\n`);
  await sam.locator("[type=file]").setInputFiles(path.join(site.folder, "canvas.csv"));
  await press(sam, "Fill in the grades");
  const sheet = (await sam.getByRole("link", { name: "Save Round 1-grades.csv" }).getAttribute("href")) ?? "";
  assert.equal(atob(sheet.split(",")[1]), `${header}Student A,11,,,One,6.25\n`);

  await press(ann, "Dark theme");
  await leave(ann, () => press(ann, "Log out"));
  await arrive(ann, "Log in");
  assert.deepEqual(await ann.evaluate(() => [Object.keys(localStorage), document.documentElement.style.colorScheme]), [["theme"], "dark"]);
  await sam.goto(`${site.url}/rounds/Round%201/people/ann`);
  await arrive(sam, "Student A");
  await press(sam, "Reset the password");
  site.passwords.ann = await sam.locator(".password").innerText();
  await inspect(sam, "person");
  await site.logIn("ann");
});

test("an ICPC contest", async (context) => {
  const site = await start(context, `rules = "icpc"\nopens = ${at(60)}\ndue = ${at(120)}`);
  const [ann, bob, sam] = [await site.logIn("ann"), await site.logIn("bob"), await site.logIn("sam")];
  await see(ann, "main", "when the round opens");
  await inspect(ann, "round-to-come");
  site.writeRound(`rules = "icpc"\nopens = ${at(0.05)}\ndue = ${at(120)}\nfreeze = "1h"`);
  await see(ann, "main a", "A. Sum");
  await handIn(ann, "Sum", SMALL, "Wrong answer");
  await handIn(ann, "Sum", SUM, "Accepted");

  await go(sam, "Messages");
  await go(bob, "Messages");
  await bob.getByLabel("About").selectOption("sum");
  await bob.getByLabel("Question").fill(`Can a be 0? ${MARKUP}`);
  await leave(bob, () => press(bob, "Ask"));
  await see(sam, "#news", "1 question to answer");
  await sam.getByLabel("Answer").pressSequentially("Yes, ");
  await bob.getByLabel("Question").fill("Is my keyboard broken?");
  await leave(bob, () => press(bob, "Ask"));
  await see(sam, "#news", "2 questions to answer");
  // What arrives meanwhile takes neither the text nor the cursor.
  await sam.keyboard.type("it can.");
  await inspect(sam, "messages-of-staff");
  await leave(sam, () => sam.locator("section", { hasText: "Can a be 0?" }).getByRole("button", { name: "Answer for all" }).click());
  await see(ann, ".news", "Yes, it can.");
  await sam.getByLabel("Answer").first().fill("We will come.");
  await leave(sam, () => press(sam, "Answer them alone"));
  await see(bob, "#messages", "We will come.");
  await inspect(bob, "messages");

  // A restart is no reason to reload.
  await site.stop();
  await see(ann, "#offline", "cannot be reached");
  await site.serve(new URL(site.url).host);
  await sam.getByLabel("Announcement").fill("Ten minutes to the freeze.");
  await leave(sam, () => press(sam, "Announce to all"));
  await see(ann, ".news", "Ten minutes to the freeze.");
  assert.doesNotMatch(await ann.content(), /We will come|keyboard broken/);
  await ann.getByRole("button", { name: "Dismiss" }).first().click();
  await go(ann, "Submissions");
  assert.deepEqual(await texts(ann, ".news:visible span"), [`Can a be 0? ${MARKUP} Yes, it can.`]);

  await go(sam, "Staff");
  await leave(sam, () => press(sam, "Freeze now"));
  await handIn(bob, "Sum", SUM, "Accepted");
  const projector = await site.visit("/rounds/Round%201/projector");
  await see(projector, "main", "Frozen");
  assert.match((await texts(projector, "tbody tr")).join("; "), /^1 Student A 1 2\d \d min 2 tries –; 2 B <img.*> 0 0 \? 1 pending –$/);
  await inspect(projector, "projector");
  await go(ann, "Scoreboard");
  await see(ann, ".own", "Student A");
  await inspect(ann, "scoreboard");
  await leave(sam, () => press(sam, "Thaw"));
  await see(projector, "tbody tr:first-child", MARKUP);
  assert.deepEqual(await site.gradeExport(sam, "id", "rank", "solved"), [["ann", 2, 1], ["bob", 1, 1]]);
});

test("an IOI contest", async (context) => {
  const site = await start(context, `rules = "ioi"\nopens = ${at(-5)}\ndue = ${at(120)}`);
  const [ann, sam] = [await site.logIn("ann"), await site.logIn("sam")];
  await handIn(ann, "Sum", SMALL, "40 / 100");
  await handIn(ann, "Sum", "n = sum(map(int, input().split()))\nprint(0 if n == 42 else n)", "60 / 100");

  site.write("problems/echo/problem.toml", '[checker]\nprogram = "check.py"');
  site.write("problems/echo/check.py", "import sys; sys.exit(3)");
  await go(sam, "Staff");
  await handIn(ann, "echo", "print(input())", "Pending");
  await see(sam, "#news", "1 judge error");
  await see(sam, ".errors", "check.py");
  await see(sam, "#attention table", "large/1");
  await inspect(sam, "staff");
  await inspect(ann, "pending");
  site.write("problems/echo/check.py", "");
  await see(ann, "#verdict", "Accepted");
  await go(ann, "Problems", "Round 1");
  await see(ann, ".grand", "200 / 200");

  site.write("problems/sum/tests/large/2.in", "500 500\n");
  site.write("problems/sum/tests/large/2.ans", "1001\n");
  await see(sam, "#attention", "The problem has changed since 2 of these were judged.");
  await press(sam, "Rejudge sum");
  await see(sam, "#rejudging", "2 of 2 judged, and 1 would change.");
  await see(sam, "#rejudging tr", /200 \/ 200, rank 1\s*140 \/ 200, rank 1/);
  await inspect(sam, "rejudging");
  await see(ann, ".grand", "200 / 200");
  await leave(sam, () => press(sam, "Apply"));
  await see(ann, ".grand", "140 / 200");

  await sam.getByRole("link", { name: "What staff have done" }).click();
  await see(sam, "#acts", "2 from WA 60 / 100 to WA 0 / 100");
  await inspect(sam, "acts");
  await go(sam, "Submissions");
  await sam.getByLabel("Verdict").selectOption("WA");
  await leave(sam, () => press(sam, "Filter"));
  await see(sam, "#count", "2 in all");
  await inspect(sam, "submissions");
  await sam.getByRole("link", { name: "#1" }).click();
  await see(sam, "pre", "271828");
  await inspect(sam, "submission-for-staff");
  assert.deepEqual(await site.gradeExport(sam, "id", "score"), [["ann", 140], ["bob", 0]]);
  await ann.getByRole("link", { name: "judge" }).click();
  await arrive(ann, "Rounds");
  await inspect(ann, "rounds");
});
