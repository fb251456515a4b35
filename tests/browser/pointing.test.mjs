// A view shows the very thing that it is opened for, however small or rare that is.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ORDERS, REAL_LOGS, logOf, mine, openReport, readCsv, readJson, run, timedLog, times } from "./harness.mjs";
import {
  chartOf, chosenNames, click, detailsOf, edgeOf, factsOf, find, graphOf, nodeOf, numberIn, setControl, showView, shownView, statusOf, strayNodes, tableOf,
} from "./reading.mjs";

const DAY = 24 * 60;
const modelOf = (log) => join(mine(log, "--miner", "inductive", "--noise", 0), "models/inductive.pnml");

test("the rare step that holds nearly all waiting is the thick red path", async (t) => {
  const letters = [..."abcdefgh"];
  const walk = (stops) => stops.map((name, i) => [name, 10 * i]);
  const shortcuts = letters.flatMap((_, from) => [2, 3, 4].map((over) => letters.filter((_, i) => i <= from || i >= Math.min(from + over, 7))));
  const stuck = [["a", 0], ["g", 90 * DAY], ["h", 90 * DAY + 10]];
  const page = await openReport(t, mine(timedLog("log.csv", [...shortcuts.flatMap((stops) => times(45, walk(stops))), ...times(40, stuck)])));
  const step = { source: "a", target: "g" };
  assert.equal(edgeOf(await graphOf(page), step), undefined);
  for (const measure of ["Median", "Mean", "Total"]) {
    await setControl(page, "Show", `${measure} waiting time`);
    const graph = await graphOf(page);
    const { width, colour } = edgeOf(graph, step);
    assert.deepEqual([colour, graph.edges.filter((edge) => edge.width > width / 3).length], ["#a32a0c", 1]);
  }
  assert.match(await statusOf(page), /hold 99\.\d% of all waiting/);
  await click(page, edgeOf(await graphOf(page), step));
  assert.equal((await factsOf(page, ".details"))["Share of all waiting"], "98.8%");
});

for (const teams of [30, 1200]) {
  test(`among ${teams} groups, a small one that is ten times slower comes first`, async (t) => {
    const cases = (team, count, minutes) => times(count, [["a", 0, team], ["b", minutes, team]]);
    const traces = [...Array.from({ length: teams }, (_, i) => cases(`Team ${i}`, 4, 60)).flat(), ...cases("Tiny", 2, 600)];
    const page = await openReport(t, mine(timedLog("log.csv", traces, ["Team"]), "--by", "Team"), { view: "groups" });
    assert.equal((await tableOf(page, "Groups"))[0].Team, ["Tiny", "10× as long", "few cases"].join(""));
    for (const chart of ["Cases by group", "Case duration by group"]) assert.equal((await chartOf(page, chart)).labels[0], "Tiny");
  });
}

test("cases that were not aligned are left out of the headline, and said to be", async (t) => {
  const out = run("check", logOf([...times(3, "abc"), "ac", "cbacbacbacbacba", "bcabcabcabcabca"]), "--model", modelOf(logOf(["abc"])), "--max-states", 8);
  assert.equal(readJson(out, "conformance.json").unaligned_cases, 2);
  const page = await openReport(t, out);
  const figures = await factsOf(page, ".tiles");
  assert.deepEqual([figures["Fitting cases"], figures["Cases not aligned"]], ["75%", "2"]);
  assert.match(await shownView(page).locator(".tiles").innerText(), /3 of 4 aligned cases/);
});

test("a deviation on the model names its activity, and means what it does in the table", async (t) => {
  const page = await openReport(t, run("check", logOf(["abc", "ac", "xabc", "xabc", "abxc", "abyc"]), "--model", modelOf(logOf(["abc"]))));
  const graph = await graphOf(page);
  assert.deepEqual(graph.nodes.filter((node) => node.figure).map((node) => `${node.name}: ${node.figure}`).sort(),
    ["b: 1 skipped", "x: 1 inserted", "x: 2 inserted", "y: 1 inserted"]);
  assert.ok(edgeOf(graph, { source: "Start", target: "x" }));
  assert.deepEqual((await tableOf(page, "Deviations")).map((row) => [row.Activity, row.Skipped, row.Inserted]).sort(), [["b", "1", "0"], ["x", "0", "3"], ["y", "0", "1"]]);
  await find(page, "y");
  assert.deepEqual(await chosenNames(page), ["y"]);
  assert.match(await detailsOf(page), /The model lacks this activity/);
});

test("a search says why an activity is not in the model, and when the log lacks it too", async (t) => {
  const page = await openReport(t, mine(logOf([...times(50, "abc"), ...times(50, "abcabc"), "abxcb"]), "--miner", "inductive"), { view: "model" });
  await find(page, "x");
  assert.match(await detailsOf(page), /the miner left it out of the model/);
  await find(page, "nonsense");
  assert.equal(await shownView(page).getByRole("search").getByRole("status").innerText(), "No activity has that name.");
});

test("a large ERP log opens on true pictures that can be read, and search brings in a rare person", async (t) => {
  const out = mine(run("generate", "--shape", "erp", "--events", 40000));
  const page = await openReport(t, out, { view: "dependency" });
  const dependencies = await graphOf(page);
  assert.doesNotMatch(await statusOf(page), /no edge/);
  assert.ok(dependencies.zoom >= 0.6 && dependencies.nodes.length > 10);
  assert.deepEqual(dependencies.nodes.filter(({ name }) => !dependencies.edges.some((edge) => edge.target === name && edge.source !== name)).map((node) => node.name), ["Start"]);

  await showView(page, "People");
  const { edges, zoom } = await graphOf(page);
  assert.ok(zoom >= 0.6 && edges.length > 20 && edges.every((edge) => edge.source !== edge.target));
  const [rare] = readCsv(out, "tables/resources.csv").sort((a, b) => a.events - b.events);
  await find(page, rare.resource);
  assert.deepEqual([await chosenNames(page), numberIn((await factsOf(page, ".details")).Events)], [[rare.resource], Number(rare.events)]);
});

test("activities are said to have no edge only at thresholds that leave them none", async (t) => {
  const out = mine(ORDERS, "--min-count", 40);
  const { nodes, edges } = readJson(out, "models/dependency.json");
  const lone = nodes.filter(({ label }) => !["Start", "End"].includes(label)).filter(({ id }) => !edges.some(({ source, target }) => source !== target && (source === id || target === id)));
  assert.match(await statusOf(await openReport(t, out, { view: "dependency" })), new RegExp(`^${lone.length} activities have no edge`, "m"));
});

test("the way through hidden activities has the weight and the number of any path", async (t) => {
  const page = await openReport(t, mine(logOf([...times(30, "axbc"), ...times(30, "aybc"), ...times(30, "azbc")])), { view: "map?activities=3" });
  const graph = await graphOf(page);
  const [hidden, direct] = [edgeOf(graph, { source: "a", target: "b" }), edgeOf(graph, { source: "b", target: "c" })];
  assert.deepEqual([hidden.label, hidden.width, hidden.colour], [`⋯ ${direct.label}`, direct.width, direct.colour]);
});

test("purchasing.csv at 12 activities has a number on every path", { skip: !existsSync(REAL_LOGS) }, async (t) => {
  const graph = await graphOf(await openReport(t, mine(join(REAL_LOGS, "purchasing.csv")), { view: "map?activities=12" }));
  assert.deepEqual([strayNodes(graph), graph.edges.filter((edge) => !/\d/.test(edge.label))], [[], []]);
  assert.equal(nodeOf(graph, "Create Purchase Requisition").figure, "608");
});
