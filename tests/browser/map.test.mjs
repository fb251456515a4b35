import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ORDERS, REAL_LOGS, logOf, mine, openReport, readCsv } from "./harness.mjs";
import {
  arrows, chosenNames, click, edgeOf, factsOf, find, graphOf, isDuration, nodeOf, numberIn, overlappingNodes, press, saved, setControl, settled, showView,
  shownView, strayNodes, tableOf,
} from "./reading.mjs";

const out = mine(ORDERS);
const activities = readCsv(out, "tables/activities.csv");
const steps = readCsv(out, "tables/dfg.csv");

function assertReadable(graph) {
  assert.deepEqual(strayNodes(graph), []);
  assert.deepEqual(overlappingNodes(graph), []);
  assert.ok(graph.zoom >= 0.6 && graph.nodes.every((node) => node.inSight));
  const downwards = [...graph.nodes].sort((a, b) => a.y - b.y);
  assert.deepEqual([downwards[0].name, downwards.at(-1).name], ["Start", "End"]);
}

test("the page opens on the map, whose figures are those of the tables in every measure", async (t) => {
  const page = await openReport(t, out);
  assert.equal(await page.title(), "orders.csv · Process map");
  assertReadable(await graphOf(page));
  await setControl(page, "Paths", "max");
  const byFrequency = await graphOf(page);
  const boundary = activities
    .flatMap(({ activity, starts, ends }) => [{ source: "Start", target: activity, count: starts }, { source: activity, target: "End", count: ends }])
    .filter((link) => link.count > 0);
  assert.deepEqual(arrows(byFrequency.edges), arrows([...steps, ...boundary]));
  for (const link of [...steps, ...boundary]) assert.equal(edgeOf(byFrequency, link).label, link.count);
  for (const { activity, events } of activities) assert.equal(nodeOf(byFrequency, activity).figure, events);

  await setControl(page, "Show", "Cases");
  const byCases = await graphOf(page);
  for (const { activity, cases } of activities) assert.equal(nodeOf(byCases, activity).figure, cases);

  for (const [measure, key] of [["Total", "total_s"], ["Mean", "mean_s"], ["Median", "median_s"]]) {
    await setControl(page, "Show", `${measure} waiting time`);
    const graph = await graphOf(page);
    const edges = [...steps].sort((a, b) => a[key] - b[key]).map((step) => ({ ...edgeOf(graph, step), seconds: step[key] }));
    for (const edge of edges) assert.ok(isDuration(edge.label, edge.seconds), `${measure}: ${arrows([edge])}`);
    assert.deepEqual(edges, [...edges].sort((a, b) => a.width - b.width));
    assert.notEqual(edges[0].colour, edges.at(-1).colour);
  }
});

test("the sliders thin the map out, and keep it connected", async (t) => {
  const page = await openReport(t, out);
  const whole = await graphOf(page);
  await setControl(page, "Paths", 0);
  assert.ok((await graphOf(page)).edges.length < whole.edges.length);
  for (let shown = activities.length; shown >= 1; shown--) {
    await setControl(page, "Activities", shown);
    const graph = await graphOf(page);
    assert.equal(graph.nodes.length, shown + 2);
    assert.deepEqual(strayNodes(graph), []);
  }
  await find(page, "REMIND");
  assert.deepEqual(await chosenNames(page), ["Send reminder"], "search brings back what is hidden");
});

test("a way through hidden activities is not passed off as a step", async (t) => {
  const page = await openReport(t, mine(logOf(["axb", "ayb", "azb"])));
  await setControl(page, "Activities", 2);
  assert.equal(edgeOf(await graphOf(page), { source: "a", target: "b" }).label, "⋯ 3");
  assert.match(await shownView(page).locator(".status").textContent(), /66\.7% of all events and 0% of all steps/);
});

test("a click gives details, and zoom outlasts a change of measure", async (t) => {
  const page = await openReport(t, out);
  const graph = await graphOf(page);
  const activity = activities.find((row) => row.activity === "Check credit");
  await click(page, nodeOf(graph, activity.activity));
  const facts = await factsOf(page, ".details");
  assert.deepEqual([facts.Events, facts.Cases].map(numberIn), [activity.events, activity.cases].map(Number));
  assert.ok(isDuration(facts["Work time, total"], activity.work_s));

  const step = steps.find((row) => row.source === "Receive order");
  await click(page, edgeOf(graph, step));
  const { Times, Mean, Dependency } = await factsOf(page, ".details");
  assert.ok(Times === step.count && isDuration(Mean, step.mean_s) && Math.abs(Dependency - step.dependency) < 0.001);

  await press(page, "Zoom in");
  await setControl(page, "Show", "Cases");
  assert.equal((await graphOf(page)).zoom, graph.zoom * 1.25);
  await press(page, "Fit");
  assertReadable(await graphOf(page));
});

test("the map is saved as SVG and as PNG", async (t) => {
  const page = await openReport(t, out);
  const graph = await graphOf(page);
  const picture = await page.evaluate((text) => {
    const root = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    const names = [...root.querySelectorAll(".node > g:first-of-type")].map((name) => [...name.children].map((line) => line.textContent).join(" "));
    return { names, edges: root.querySelectorAll(".edge").length, width: root.width.baseVal.value };
  }, String(await saved(page, "Save as SVG")));
  assert.deepEqual([picture.names, picture.edges], [graph.nodes.map((node) => node.name), graph.edges.length]);
  const png = await saved(page, "Save as PNG");
  assert.deepEqual([png.toString("latin1", 1, 4), png.readUInt32BE(16)], ["PNG", 2 * picture.width]);
});

test("variants are those of variants.csv, and choosing one lights its way", async (t) => {
  const page = await openReport(t, out);
  await setControl(page, "Paths", 0);
  await showView(page, "Variants");
  const variants = readCsv(out, "tables/variants.csv");
  const rows = await tableOf(page, "Variants");
  assert.deepEqual(rows.map((row) => row.Cases), variants.slice(0, 20).map((variant) => variant.cases));
  rows.forEach((row, i) => assert.ok(isDuration(row["Mean duration"], variants[i].mean_s)));

  const names = JSON.parse(variants[rows.length - 1].activities);
  const trace = shownView(page).locator(".trace").last();
  await setControl(page, "Steps as", "Initials");
  const initials = await trace.locator("abbr:visible").allTextContents();
  assert.deepEqual([initials[0], new Set(initials).size], ["RO", new Set(names).size]);
  await setControl(page, "Steps as", "Full names");
  assert.deepEqual(await trace.locator("li").allInnerTexts(), names);

  await trace.click();
  await settled(page);
  const walk = ["Start", ...names, "End"];
  const walked = arrows(walk.slice(1).map((target, i) => ({ source: walk[i], target })));
  assert.deepEqual(arrows((await graphOf(page)).edges.filter((edge) => !edge.faded)), [...new Set(walked)]);
});

test("the map works by keyboard alone", async (t) => {
  const page = await openReport(t, out, { view: "overview" });
  const tabTo = async (locator) => {
    for (let presses = 0; !(await locator.evaluate((element) => element === document.activeElement)); presses++) {
      assert.ok(presses < 30, `Tab does not reach ${locator}`);
      await page.keyboard.press("Tab");
    }
  };
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
    await settled(page);
    return graphOf(page);
  };
  await tabTo(page.getByRole("link", { name: "Process map" }));
  const before = await keys("Enter");
  await tabTo(page.getByRole("application"));
  assert.ok((await keys("ArrowLeft")).nodes[0].x > before.nodes[0].x);
  assert.ok((await keys("+")).zoom > before.zoom);
  await keys("0", "n", "n", "n", "p");
  assert.deepEqual(await chosenNames(page), ["Receive order"]);
  await tabTo(page.getByRole("button", { name: "Check credit" }));
  assert.deepEqual(arrows((await keys("Enter")).edges.filter((edge) => edge.chosen)), ["Receive order → Check credit"]);
  assert.ok((await keys("Escape")).nodes.every((node) => !node.faded));
  await tabTo(shownView(page).getByLabel("Activities"));
  assert.equal((await keys("ArrowLeft")).nodes.length, before.nodes.length - 1);
});

for (const name of ["purchasing.csv", "sepsis.csv"]) {
  test(`${name} is whole and readable as it opens`, { skip: !existsSync(REAL_LOGS) }, async (t) => {
    const real = mine(join(REAL_LOGS, name));
    const graph = await graphOf(await openReport(t, real));
    assertReadable(graph);
    assert.equal(graph.nodes.length, readCsv(real, "tables/activities.csv").length + 2);
  });
}
