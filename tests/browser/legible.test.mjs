// What is shown can be read: saved, on paper, on a phone, and by keyboard.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ORDERS, REAL_LOGS, logOf, mine, openReport, readCsv, run, timedLog } from "./harness.mjs";
import { arrows, chosenNames, graphOf, nodeOf, numberIn, press, saved, settled, showView, shownView } from "./reading.mjs";

const out = mine(ORDERS);
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true };

/** The labels that a bar chart draws for its rows, and whether they lie within it. */
const rowLabelsOf = (page, label) =>
  shownView(page).locator(`canvas[aria-label="${label}"]`).evaluate((canvas) => {
    const { scales: { y }, ctx } = Chart.getChart(canvas);
    ctx.font = `12px ${Chart.defaults.font.family}`;
    return y.ticks.map(({ label: lines }) => ({ text: lines.join(" "), whole: lines.every((line) => ctx.measureText(line).width <= y.width) }));
  });

test("a saved picture has its title, the log's name, the measure and a legend", async (t) => {
  const page = await openReport(t, out, { view: "map?measure=mean&activity=Check+credit" });
  const caption = await page.evaluate(
    (text) => [...new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll(".caption text")].map((line) => line.textContent).join("\n"),
    String(await saved(page, "Save as SVG")));
  assert.match(caption, /^Process map · orders\.csv\nMeasure: Mean waiting time\n.*of all waiting.*Highlighted: Check credit\n0\n[\d.]+ d$/s);
});

test("a person's partners and activities are listed with their counts", async (t) => {
  const page = await openReport(t, out, { view: "people?resource=Finance+1" });
  const listed = (name) => shownView(page).getByRole("region", { name }).locator("li").evaluateAll((items) => items.map((item) => [...item.children].map((part) => part.textContent)));
  const counts = async (name) => Object.fromEntries((await listed(name)).map(([label, figure]) => [label, numberIn(figure)]));
  const tasks = readCsv(out, "tables/resource-activities.csv").filter((row) => row.resource === "Finance 1");
  assert.deepEqual(await counts("Performs"), Object.fromEntries(tasks.map((row) => [row.activity, Number(row.events)])));
  const [partner] = readCsv(out, "tables/handover.csv").filter((row) => row.source === "Finance 1").sort((a, b) => b.count - a.count);
  assert.equal((await counts("Hands work to"))[partner.target], Number(partner.count));
});

for (const [name, skip, logFile] of [
  ["a long model", false, () => logOf([Array.from({ length: 60 }, (_, i) => `step ${i}`)])],
  ["BPIC 2012's model", !existsSync(REAL_LOGS), () => join(REAL_LOGS, "bpic2012.xes.gz")],
]) {
  test(`${name} opens at Start, large enough to read, and says that there is more`, { skip }, async (t) => {
    const page = await openReport(t, mine(logFile(), "--miner", "inductive"), { view: "model" });
    const graph = await graphOf(page);
    const [start, finder] = [nodeOf(graph, "Start"), await shownView(page).getByLabel("Find by name").boundingBox()];
    assert.ok(graph.zoom >= 0.8 && start.inSight && start.y - start.height / 2 > finder.y + finder.height);
    assert.ok(await shownView(page).getByText("There is more").isVisible());
  });
}

test("long names that begin alike stay apart", async (t) => {
  const names = ["north", "south", "east"].map((end) => `Review of the request for a change in the terms of the framework contract with the suppliers of the ${end}`);
  const page = await openReport(t, mine(logOf([names, names])));
  const assertApart = (texts) => assert.deepEqual(texts.map((text) => text.match(/north|south|east/)?.[0]).filter(Boolean).sort(), ["east", "north", "south"]);
  assertApart((await graphOf(page)).nodes.map((node) => node.label));
  await showView(page, "Variants");
  assertApart(await shownView(page).locator(".trace span").allTextContents());
  await showView(page, "People");
  assertApart((await graphOf(page)).nodes.map((node) => node.label));
  assertApart((await rowLabelsOf(page, "The busiest resources")).map((label) => label.text));
});

test("the key explains all initials in sight, and the focus goes on to the rows that are added", async (t) => {
  const page = await openReport(t, mine(logOf(Array.from({ length: 30 }, (_, i) => ["Open case", `Task ${i}`]))), { view: "variants?steps=initials" });
  await shownView(page).getByRole("button", { name: "Show more" }).press("Enter");
  const initials = async (within) => new Set(await shownView(page).locator(`${within} abbr`).allTextContents());
  assert.deepEqual([(await initials(".key")).size, await initials(".key")], [31, await initials("table")]);
  assert.equal(await page.evaluate(() => document.activeElement.sectionRowIndex), 20);
});

test("without resources, People says why it is empty", async (t) => {
  const page = await openReport(t, mine(timedLog("log.csv", [[["a", 0], ["b", 10]]])), { view: "people" });
  assert.match(await shownView(page).innerText(), /No event names who did it.*--resource/);
});

test("settings are options as they are typed, and the page holds no folder's name", async (t) => {
  const models = join(mine(ORDERS, "--miner", "inductive"), "models");
  const checked = run("check", ORDERS, "--model", join(models, "inductive.pnml"), "--min-duration", "36h");
  const text = await shownView(await openReport(t, checked, { view: "settings" })).innerText();
  assert.match(text, /--model\s+inductive\.pnml.*--min-duration\s+1\.5 d/s);
  assert.doesNotMatch(text, /_/);
  assert.ok(!readFileSync(join(checked, "report.html"), "utf8").includes(models));
});

test("reals have the digits that were typed, whatever the version of jansson", () => {
  assert.match(readFileSync(join(mine(ORDERS, "--min-dependency", 0.7), "report.html"), "utf8"), /"minDependency":0\.7,/);
});

test("on a phone, labels are whole, a table says that it goes on, and a graph lets the page scroll", async (t) => {
  const page = await openReport(t, mine(ORDERS, "--resource", "Activity", "--activity", "Resource"), { view: "people", ...PHONE });
  assert.ok((await rowLabelsOf(page, "The busiest resources")).every((label) => label.whole));
  const { zoom, nodes } = await graphOf(page);
  await page.mouse.move(195, 400);
  await page.mouse.wheel(0, 100);
  await page.waitForFunction(() => scrollY === 100);
  const device = await page.context().newCDPSession(page);
  for (const [type, y] of [["touchStart", 400], ["touchMove", 350], ["touchMove", 250], ["touchEnd"]]) {
    await device.send("Input.dispatchTouchEvent", { type, touchPoints: y ? [{ x: 195, y }] : [] });
  }
  await page.waitForFunction(() => scrollY > 150);
  const after = await graphOf(page);
  assert.deepEqual([after.zoom, after.nodes[0].x], [zoom, nodes[0].x]);
  await page.evaluate(() => (location.hash = "#bottlenecks"));
  await shownView(page).getByText("More columns").waitFor();
});

test("the keyboard reaches edges and suggestions", async (t) => {
  const page = await openReport(t, out);
  await shownView(page).getByLabel("Find by name").fill("order");
  const suggestions = await shownView(page).getByRole("listbox").getByRole("option").allTextContents();
  for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
  assert.deepEqual(await chosenNames(page), [suggestions[1]]);

  const own = arrows((await graphOf(page)).edges.filter((edge) => !edge.faded));
  const walked = [];
  for (let presses = 0; presses < own.length; presses++) {
    await page.getByRole("application").press("e");
    walked.push(...arrows((await graphOf(page)).edges.filter((edge) => edge.chosen)));
  }
  assert.deepEqual(walked.sort(), own);
});

test("paper gets the whole map with its caption, and every column of a table", async (t) => {
  const page = await openReport(t, out);
  const printed = async () => execFileSync("pdftotext", ["-layout", "-", "-"], { input: await page.pdf({ format: "A4" }), encoding: "utf8" });
  for (let i = 0; i < 4; i++) await press(page, "Zoom in");
  const map = await printed();
  for (const text of ["Process map · orders.csv", "Measure: Frequency", "Start", "Receive order", "End"]) assert.ok(map.includes(text), text);
  assert.deepEqual([map.match(/\f/g).length, map.includes("Bottlenecks")], [1, false]);
  await showView(page, "Bottlenecks");
  await settled(page);
  assert.match(await printed(), /Step +Total waiting +Share +Times +Mean +Median +95th pct\. +Longest/);
});
