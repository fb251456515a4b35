// The dependency graph and the people.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ORDERS, logOf, mine, openReport, readCsv, readJson } from "./harness.mjs";
import {
  arrows, chartOf, click, factsOf, graphOf, isDuration, namedEdges, numberIn, overlappingNodes, press, setControl, shownView, tableOf,
} from "./reading.mjs";

const orders = mine(ORDERS);

/** The page must show the graph in the file `name` of the result `out`. */
async function assertShows(page, out, name) {
  const [graph, model] = [await graphOf(page), readJson(out, `models/${name}.json`)];
  assert.deepEqual(graph.nodes.map((node) => node.name).sort(), model.nodes.map((node) => node.label).sort());
  assert.deepEqual(arrows(graph.edges), arrows(namedEdges(model)));
  assert.deepEqual(overlappingNodes(graph), []);
}

async function assertDependencies(page, out) {
  await assertShows(page, out, "dependency");
  const kept = numberIn((await factsOf(page, ".status"))["Share of all steps kept"]);
  assert.ok(Math.abs(kept - 100 * readJson(out, "summary.json").dependency_coverage) <= 0.051);
}

test("the dependency graph's thresholds give what a run with them gives", async (t) => {
  const thesis = Object.entries({ acd: 5, accd: 2, abcd: 10, acbd: 10, acccd: 1, ad: 5, adb: 1 });
  const log = logOf(thesis.flatMap(([trace, cases]) => Array(cases).fill(trace)));
  const first = mine(log, "--min-count", 4, "--min-dependency", 0.6);
  const page = await openReport(t, first, { view: "dependency" });
  await assertDependencies(page, first);
  for (const [count, dependency] of [[6, 0.7], [1, 0], [4, 0.8], [19, 0.5]]) {
    await setControl(page, "Least count", count);
    await setControl(page, "Least dependency", dependency);
    await assertDependencies(page, mine(log, "--min-count", count, "--min-dependency", dependency));
  }
  await press(page, "Back to the run's thresholds");
  await assertDependencies(page, first);
  await setControl(page, "Show", "Dependency");
  assert.equal((await graphOf(page)).edges.find((edge) => edge.source === "c" && edge.target === "c").label, "0.800");
  await setControl(page, "Least count, slider", "max");
  assert.deepEqual(arrows((await graphOf(page)).edges), ["Start → a", "d → End"]);
});

test("the handover network is handover.json, at the run's threshold and at another", async (t) => {
  const page = await openReport(t, orders, { view: "people" });
  await setControl(page, "Show", "All arrows");
  await assertShows(page, orders, "handover");
  await setControl(page, "Least per case", 0.2);
  const stricter = mine(ORDERS, "--min-handover", 0.2);
  await assertShows(page, stricter, "handover");
  await assertShows(await openReport(t, stricter, { view: "people" }), stricter, "handover");

  await setControl(page, "Show", "Between two resources");
  await setControl(page, "Least per case", 0.1);
  const between = readCsv(orders, "tables/handover.csv").filter((row) => row.source !== row.target && row.per_case >= 0.1);
  assert.deepEqual(arrows((await graphOf(page)).edges), arrows(between));
});

test("the bars and the radar charts of people are those of the tables", async (t) => {
  const page = await openReport(t, orders, { view: "people" });
  const resources = readCsv(orders, "tables/resources.csv").sort((a, b) => b.events - a.events);
  const bars = await chartOf(page, "The busiest resources");
  assert.deepEqual([bars.labels, bars.Events], [resources.map((row) => row.resource), resources.map((row) => Number(row.events))]);
  const unit = resources[0].work_s / bars["Work time"][0];
  (await tableOf(page, "Resources")).forEach((row, i) => {
    assert.ok(isDuration(row["Work time"], resources[i].work_s) && Math.abs(bars["Work time"][i] * unit - resources[i].work_s) < 1e-6);
  });

  async function assertProfile({ resource, ends, events }) {
    assert.equal(await shownView(page).locator(".profile h3").textContent(), resource);
    const counts = async (label) => {
      const { labels, values } = await chartOf(page, label);
      return Object.fromEntries(labels.map((name, i) => [name, String(Math.round(values[i] * events))]).filter(([name]) => name));
    };
    const partners = readCsv(orders, "tables/handover.csv").filter((row) => row.source === resource).sort((a, b) => b.count - a.count).slice(0, 8);
    assert.deepEqual(await counts("Hands work to"), { ...Object.fromEntries(partners.map((row) => [row.target, row.count])), End: ends });
    const tasks = readCsv(orders, "tables/resource-activities.csv").filter((row) => row.resource === resource);
    assert.deepEqual(await counts("Performs"), Object.fromEntries(tasks.map((row) => [row.activity, row.events])));
  }
  await assertProfile(resources[0]);
  await click(page, (await graphOf(page)).nodes.find((node) => node.name === resources[3].resource));
  await assertProfile(resources[3]);
  await shownView(page).getByRole("table").getByRole("link", { name: resources.at(-1).resource }).click();
  await assertProfile(resources.at(-1));
});
