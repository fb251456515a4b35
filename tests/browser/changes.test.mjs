// The report of `diff`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { logOf, openReport, readCsv, readJson, run, timedLog, times } from "./harness.mjs";
import { arrows, chosenNames, click, factsOf, find, graphOf, numberIn, setControl, settled, showView, shownView, strayNodes, tableOf, viewTitles } from "./reading.mjs";

const ODD = "<img src=x onerror=alert(1)>";
const FREQUENCY = "Steps that became more or less frequent";

const old = timedLog("may.csv", [...times(4, [["a", 0], ["b", 10], ["c", 30]]), ...times(2, [["a", 0], ["fax", 5]])]);
const now = timedLog("june.csv", [...times(6, [["a", 0], ["b", 20], ["c", 30]]), [["a", 0], [ODD, 5]]]);
const out = run("diff", old, now);

test("the page opens on the figures of summary.json and dfg-change.csv", async (t) => {
  const page = await openReport(t, out);
  assert.deepEqual(await viewTitles(page), ["Changes", "Map of changes", "Settings"]);
  assert.equal(await page.locator("h1").textContent(), "may.csv → june.csv");
  const [tiles, summary] = [await factsOf(page, ".tiles"), readJson(out, "summary.json")];
  assert.deepEqual(["added", "removed", "in both"].map((fate) => numberIn(tiles[`Events ${fate}`])), [summary.added, summary.removed, summary.common]);

  const shown = (await tableOf(page, FREQUENCY)).map((row) => [row.Step, row.Before, row.Now]);
  const written = readCsv(out, "tables/dfg-change.csv").map((row) => [`${row.source} → ${row.target}`, row.old_count, row.new_count]);
  assert.deepEqual(shown.sort(), written.sort());
  assert.deepEqual((await tableOf(page, "Steps that became faster or slower")).map(Object.values), [
    ["a → b", "10 min", "20 min", "+10 min", "+100%", "+1 h"],
    ["b → c", "20 min", "10 min", "−10 min", "−50%", "−1 h"],
  ]);
  await showView(page, "Settings");
});

test("the map has the paths of both logs, marked by their change", async (t) => {
  const page = await openReport(t, out, { view: "map" });
  const edgeOf = async (source, target) => (await graphOf(page)).edges.find((edge) => edge.source === source && edge.target === target);
  assert.deepEqual(strayNodes(await graphOf(page)), []);
  assert.equal((await edgeOf("a", "b")).label, "+28.6%");
  await setControl(page, "Show", "Frequency");
  assert.deepEqual([(await edgeOf("a", "b")).label, (await edgeOf("a", "fax")).label, (await edgeOf("a", ODD)).label], ["+50%", "gone", "new"]);

  await setControl(page, "Show", "Mean waiting time");
  const [slower, faster] = [await edgeOf("a", "b"), await edgeOf("b", "c")];
  assert.deepEqual([slower.label, slower.colour, faster.label, faster.colour], ["+100%", "#d55e00", "−50%", "#0072b2"]);
  await click(page, slower);
  assert.deepEqual(await factsOf(page, ".details"), { Times: "4 → 6", "Per case": "0.667 → 0.857", "Mean waiting": "10 min → 20 min" });

  await setControl(page, "Most changed paths", 0);
  await setControl(page, "Most frequent paths", 1);
  assert.deepEqual(arrows((await graphOf(page)).edges), ["Start → a", "a → b", "b → c", "c → End"]);
});

test("a step in a table leads to its path on the map", async (t) => {
  const page = await openReport(t, out);
  await shownView(page).getByRole("link", { name: "a → fax" }).click();
  await settled(page);
  assert.deepEqual(arrows((await graphOf(page)).edges.filter((edge) => edge.chosen)), ["a → fax"]);
});

test("equal logs have no changes, and still a map", async (t) => {
  const log = logOf(["a", "a"]);
  const page = await openReport(t, run("diff", log, log));
  assert.equal(await shownView(page).getByText("None.").count(), 3);
  await showView(page, "Map of changes");
  assert.deepEqual(arrows((await graphOf(page)).edges), ["Start → a", "a → End"]);
});

test("more cases alone make no step more frequent", async (t) => {
  const [usual, short] = [[["a", 0], ["b", 1], ["c", 2], ["d", 3]], [["a", 0], ["b", 1], ["d", 3]]];
  const page = await openReport(t, run("diff", timedLog("old.csv", times(25, usual)), timedLog("new.csv", [...times(28, usual), ...times(4, short)])));
  assert.deepEqual((await tableOf(page, FREQUENCY)).map((row) => [row.Step, row.Before, row.Now, row["Relative, per case"]]).sort(),
    [["b → c", "25", "28", "−12.5%"], ["b → d", "0", "4", "new"], ["c → d", "25", "28", "−12.5%"]]);
  assert.match(await shownView(page).locator(".tiles").innerText(), /25 before: \+28%/);
});

test("an activity that is not drawn is brought in when it is searched for", async (t) => {
  const page = await openReport(t, out, { view: "map?changed=0&frequent=1" });
  assert.ok(!(await graphOf(page)).nodes.some((node) => node.name === "fax"));
  await find(page, "fax");
  assert.deepEqual([await chosenNames(page), strayNodes(await graphOf(page))], [["fax"], []]);
});
