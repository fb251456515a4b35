// The page of `casemill explore`, with a real server behind it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { addFilter, askIn, assertMap, assertSizes, chipsOf, command, fillIn, pressInRow, sizesOf } from "./exploring.mjs";
import { ORDERS, PROGRAM, explore, file, logOf, mine, openExplorer, openReport, readCsv, readJson, require, run } from "./harness.mjs";
import { chartOf, click, edgeOf, factsOf, find, graphOf, press, settled, showView, shownView, tableOf } from "./reading.mjs";

const server = await explore(ORDERS);
const whole = mine(ORDERS);
const filtered = (view, ...filters) => ({ view: `${view}?${new URLSearchParams(filters.map((filter) => ["filter", JSON.stringify(filter)]))}` });

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), command(page, name)]);
  return readFileSync(await download.path(), "utf8");
}

/** Runs the command that the page offers, in a shell, and gives the folder of its results. */
async function repeated(page) {
  const cwd = dirname(file("empty", ""));
  execFileSync("sh", ["-c", await page.getByRole("dialog").locator("pre").textContent()], { cwd, stdio: "pipe", env: { ...process.env, PATH: `${dirname(PROGRAM)}:${process.env.PATH}` } });
  return join(cwd, "results");
}

test("a drill-down by path, person, group and variant has the figures of mine at every step, and can be undone", async (t) => {
  const page = await openExplorer(t, server);
  assert.doesNotMatch(page.url(), /token/);
  await assertMap(page, whole);
  const [words, outs] = [[], [whole]];
  async function assertStep(...filter) {
    words.push(...(words.length ? ["--and"] : []), ...filter);
    outs.push(mine(ORDERS, ...words));
    await assertSizes(page, outs.at(-1));
  }
  await click(page, edgeOf(await graphOf(page), { source: "Check credit", target: "Confirm order" }));
  await press(page, "Keep these cases");
  await assertStep("--directly-follows", "Check credit", "Confirm order");
  await assertMap(page, outs.at(-1));

  await showView(page, "People");
  await pressInRow(page, "Sales 1", "Keep");
  await assertStep("--case-where", "Resource=Sales 1");
  await pressInRow(page, "Finance 1", "Keep");
  await assertStep("--case-where", "Resource=Finance 1");

  await askIn(page, "Groups", { Column: "Region" });
  await pressInRow(page, "South", "Drop");
  await assertStep("--case-value", "Region=South", "--invert");

  await showView(page, "Variants");
  await shownView(page).getByRole("button", { name: "Drop" }).first().click();
  await settled(page);
  await assertStep("--variant", readCsv(outs.at(-1), "tables/variants.csv")[0].activities, "--invert");
  await assertMap(page, outs.at(-1));

  const sizes = outs.map((out) => readJson(out, "summary.json").cases);
  const chips = await chipsOf(page);
  assert.deepEqual(chips.map(([, toll]) => Number(toll.match(/^−(\d+) case/)[1])), sizes.slice(1).map((cases, i) => sizes[i] - cases));
  assert.deepEqual([chips[0][0], chips[3][0]], ["Keep cases with Check credit → Confirm order", "Drop cases of Region=South"]);

  await page.reload();
  await page.waitForSelector(".surface");
  assert.deepEqual(await chipsOf(page), chips);
  await command(page, "Undo");
  await command(page, "Undo");
  await assertSizes(page, outs[3]);
  await command(page, `Remove: ${chips[0][0]}`);
  await assertSizes(page, mine(ORDERS, ...words.slice(4, 9)));
  await page.goBack();
  await settled(page);
  await assertSizes(page, outs[3]);
});

test("a range of either histogram keeps or drops exactly its cases", async (t) => {
  const page = await openExplorer(t, server, { view: "overview" });
  const cases = readCsv(mine(ORDERS, "--case-table"), "tables/cases.csv");
  const chart = shownView(page).locator('canvas[aria-label="Events over time"]');
  const [from, to] = await chart.evaluate((canvas) => [3, 9].map((bar) => canvas.getBoundingClientRect().x + Chart.getChart(canvas).scales.x.getPixelForValue(bar)));
  const [{ y }, { labels }] = [await chart.boundingBox(), await chartOf(page, "Events over time")];
  await page.mouse.move(to, y + 50);
  await page.mouse.down();
  await page.mouse.move(from, y + 50);
  await page.mouse.up();
  await press(page, "Drop them");
  const left = cases.filter(({ start }) => !(Date.parse(start) >= Date.parse(`${labels[3]} UTC`) && Date.parse(start) < Date.parse(`${labels[10]} UTC`)));
  assert.ok(left.length < cases.length);
  assert.equal((await sizesOf(page))[0], left.length);

  await fillIn(shownView(page), { "Cases that last from": "2 d", "Cases that last to": "6 d" });
  await press(page, "Keep these cases");
  assert.equal((await sizesOf(page))[0], left.filter((one) => one.duration_s >= 2 * 86400 && one.duration_s < 6 * 86400).length);
  assert.equal((await chipsOf(page))[1][0], "Keep cases lasting at least 2 d, under 6 d");
});

test("filters are set by hand, with names completed, and a slip is mended in the form", async (t) => {
  const page = await openExplorer(t, server);
  const dialog = page.getByRole("dialog");
  await command(page, "Add a filter");
  await fillIn(dialog, { Activity: "SEND" });
  await page.waitForFunction(() => [...document.querySelectorAll("dialog datalist option")].map((option) => option.value).sort().join() === "Send invoice,Send reminder");
  await fillIn(dialog, { Filter: "Cases by duration", "At least": "soon" });
  await command(page, "Apply");
  await dialog.getByRole("alert").getByText(/--min-duration.*unit/).waitFor();
  await page.keyboard.press("Escape");

  await addFilter(page, { Filter: "Cases by duration", "At least": "3d" });
  for (const Value of ["South", "North"]) await addFilter(page, { Filter: "Events that match", Column: "Region", Value });
  const out = mine(ORDERS, "--min-duration", "3d", "--where", "Region=South", "--where", "Region=North");
  const [where, duration] = readJson(out, "summary.json").removed;
  await assertMap(page, out);
  assert.deepEqual(await chipsOf(page), [["Keep cases lasting at least 3d", `−${duration.cases} cases`], ["Events of Region=South or Region=North", `−${where.events} events`]]);

  await command(page, "Keep cases lasting at least 3d");
  await fillIn(dialog, { "These cases": "Drop them" });
  await command(page, "Apply");
  await page.getByText("Drop cases lasting at least 3d").waitFor();
  await settled(page);
  assert.equal((await sizesOf(page))[0], duration.cases);
});

test("every filter of mine has a form", async (t) => {
  const page = await openExplorer(t, server);
  await command(page, "Add a filter");
  const offered = new Set(["--invert", "--and"]);
  for (const Filter of await page.getByLabel("Filter", { exact: true }).locator("option").allTextContents()) {
    await fillIn(page.getByRole("dialog"), { Filter });
    for (const option of await page.getByRole("dialog").locator("code").allTextContents()) offered.add(option);
  }
  const { options } = await page.evaluate(async () => (await import("page/live/client.js")).log);
  const filters = options.filter(({ selects, commands }) => selects && commands.includes("mine")).map(({ name }) => `--${name}`);
  assert.ok(filters.length > 15);
  assert.deepEqual(filters.filter((option) => !offered.has(option)), []);
});

test("milestones, drivers, periods, a comparison and a miner are chosen in the page, and lead on to their cases", async (t) => {
  const page = await openExplorer(t, server, { view: "milestones" });
  assert.match(await shownView(page).innerText(), /Name the two above/);
  const out = mine(ORDERS, "--between", "Receive order", "Ship goods", "--within", "48h", "--drivers", "--period", "week", "--by", "Region", "--compare", "South", "North", "--miner", "inductive");
  async function assertKeeps(keep, cases) {
    await keep();
    assert.equal((await sizesOf(page))[0], Number(cases));
    await command(page, "Undo");
  }
  await askIn(page, "Milestones", { From: "Receive order", To: "Ship goods", "Deadline, if any": "48h" });
  const [{ late }] = readCsv(out, "tables/milestones.csv");
  assert.equal((await factsOf(page, ".tiles")).Late, late);
  await assertKeeps(() => press(page, "Keep these cases"), late);

  await askIn(page, "Drivers", {});
  const band = readCsv(out, "tables/drivers.csv").find((row) => row.column === "Amount");
  await assertKeeps(() => pressInRow(page, band.value, "Keep"), band.cases);

  await askIn(page, "Trend", { Period: "week" });
  const [, week] = readCsv(out, "tables/periods.csv");
  await assertKeeps(() => pressInRow(page, week.period, "Keep"), week.started);

  await askIn(page, "Comparison", { Column: "Region", "First group": "South", "Second group": "North" });
  const steps = readCsv(out, "tables/comparison.csv").map((row) => `${row.source} → ${row.target}`);
  assert.deepEqual((await tableOf(page, "Steps of both groups")).map((row) => row.Step).sort(), steps.sort());

  await askIn(page, "Model", {});
  const names = async (shown) => (await graphOf(shown)).nodes.map((node) => node.name).sort();
  assert.deepEqual(await names(page), await names(await openReport(t, out, { view: "model" })));
});

test("conformance follows the selection, and its command is a check", async (t) => {
  const model = join(mine(logOf(["abc"]), "--miner", "inductive"), "models/inductive.pnml");
  const page = await openExplorer(t, await explore(logOf(["abc", "ac", "ac", "abxc"]), "--model", model), { view: "conformance" });
  assert.equal((await factsOf(page, ".tiles"))["Fitting cases"], "25%");
  await pressInRow(page, "skipped b", "Drop");
  assert.equal((await factsOf(page, ".tiles"))["Fitting cases"], "50%");
  await command(page, "Save or repeat…");
  const { cases, fitting_cases: fitting } = readJson(await repeated(page), "conformance.json");
  assert.deepEqual([cases, fitting], [2, 1]);
});

test("the Cases view lists the selection slowest first, finds an id, and shows all columns of its events", async (t) => {
  const page = await openExplorer(t, server, filtered("cases", ["--with", "Send reminder"]));
  await settled(page);
  const cases = readCsv(mine(ORDERS, "--with", "Send reminder", "--case-table"), "tables/cases.csv").sort((a, b) => b.duration_s - a.duration_s);
  assert.deepEqual((await tableOf(page, "Cases")).map((row) => [row.Case, row.Events]), cases.map((one) => [one.case, one.events]));

  const id = cases[2].case;
  await shownView(page).getByLabel("Find a case by its id").fill(id);
  await settled(page);
  assert.deepEqual((await tableOf(page, "Cases")).map((row) => row.Case), [id]);
  await shownView(page).getByRole("link", { name: id }).click();
  await settled(page);
  const rows = require("csv-parse/sync").parse(readFileSync(ORDERS), { columns: true }).filter((row) => row["Case ID"] === id);
  assert.deepEqual(
    (await tableOf(page, "Events")).map((row) => [row.Activity, row.Start, row.End, row.Resource, row.Region, row.Amount]),
    rows.map((row) => Object.values(row).slice(1)));
});

test("the command, the report, a table and the events are those of the batch", async (t) => {
  const filters = [["--with", "Send reminder", "--invert"], ["--case-value", "Amount>=500"]];
  const page = await openExplorer(t, server, filtered("map", ...filters));
  await askIn(page, "Groups", { Column: "Region" });
  await command(page, "Save or repeat…");
  const out = await repeated(page);
  await assertSizes(page, out);
  assert.equal(await downloaded(page, "Download the table"), readFileSync(join(out, "tables/groups.csv"), "utf8"));
  assert.ok((await downloaded(page, "Save report.html")) === readFileSync(join(out, "report.html"), "utf8"));
  assert.equal(await downloaded(page, "Download the events"), readFileSync(run("convert", ORDERS, ...filters[0], "--and", ...filters[1]), "utf8"));
});

test("odd names stay text in a chip, the address and the command", async (t) => {
  const name = `<img src=x> it's "$(a)" & #b=c?`;
  const log = logOf([["a", name], ["a", "b"]], { name: "my log.csv" });
  const page = await openExplorer(t, await explore(log));
  await find(page, "<img");
  await press(page, "Keep these cases");
  await page.reload();
  await page.waitForSelector(".surface");
  assert.deepEqual(await chipsOf(page), [[`Keep cases with ${name}`, "−1 case"]]);
  await command(page, "Save or repeat…");
  assert.deepEqual(readCsv(await repeated(page), "tables/dfg.csv").map((row) => row.target), [name]);
});

test("while a question runs the page says so and stays in use, and a newer one replaces it", async (t) => {
  const page = await openExplorer(t, server, { view: "overview" });
  const [first, keep] = [new Promise((held) => page.route("**/api/report", held, { times: 1 })), (activity) => shownView(page).getByRole("row", { name: activity }).getByRole("button", { name: "Keep" }).click()];
  await shownView(page).getByRole("button", { name: "Activity", exact: true }).click();
  await keep("Amend order");
  const held = await first;
  assert.match(await page.locator(".working").textContent(), /^Working/);
  const calledOff = page.waitForEvent("requestfailed", (request) => request === held.request());
  await keep("Ship goods");
  await calledOff;
  await settled(page);
  await assertSizes(page, mine(ORDERS, "--with", "Amend order", "--with", "Ship goods"));
  assert.equal(await page.locator(".working").textContent(), "");
});

test("an empty selection, a wrong question, a wrong token and a server that has gone each get a plain message", async (t) => {
  const own = await explore(ORDERS);
  const page = await openExplorer(t, own, filtered("map", ["--with", "Ship good"]));
  assert.match(await shownView(page).innerText(), /No case is left/);
  assert.match(await page.locator(".notices").innerText(), /did you mean "Ship goods"/);
  await press(page, "Undo the last filter");
  await assertSizes(page, whole);

  await page.evaluate((hash) => (location.hash = hash), filtered("map", ["--where", "Regoin=South"]).view);
  await shownView(page).getByRole("alert").getByText(/Regoin.*Region/).waitFor();
  await press(page, "Undo the last filter");

  await page.evaluate((hash) => (location.hash = `${hash}&token=0`), filtered("map", ["--with", "Ship goods"]).view);
  await shownView(page).getByRole("alert").getByText(/lacks the token/).waitFor();
  await own.stop();
  await press(page, "Try again");
  assert.match(await shownView(page).getByRole("alert").innerText(), /does not answer\. It may have ended/);
  await command(page, "Undo");
  await assertMap(page, whole);
});
