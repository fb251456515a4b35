import assert from "node:assert/strict";
import { test } from "node:test";
import { ORDERS, mine, openReport, readCsv } from "./harness.mjs";
import { graphOf, isDuration, numberIn, settled, shownView, tableOf } from "./reading.mjs";

test("bottlenecks rank the steps of dfg.csv, and lead to the map", async (t) => {
  const out = mine(ORDERS);
  const steps = readCsv(out, "tables/dfg.csv").sort((a, b) => b.total_s - a.total_s);
  const page = await openReport(t, out, { view: "bottlenecks" });
  const rows = await tableOf(page, "Steps by waiting time");
  assert.deepEqual(rows.map((row) => row.Step), steps.slice(0, 25).map((step) => `${step.source} → ${step.target}`));
  const columns = { "Total waiting": "total_s", Mean: "mean_s", Median: "median_s", "95th pct.": "p95_s", Longest: "max_s" };
  rows.forEach((row, i) => {
    assert.equal(numberIn(row.Times), Number(steps[i].count));
    for (const [title, key] of Object.entries(columns)) assert.ok(isDuration(row[title], steps[i][key]), `${row.Step}: ${title}`);
  });

  await shownView(page).getByRole("link", { name: rows[0].Step }).click();
  await settled(page);
  const chosen = (await graphOf(page)).edges.filter((edge) => edge.chosen);
  assert.deepEqual(chosen.map((edge) => [edge.source, edge.target, edge.label]), [[steps[0].source, steps[0].target, rows[0]["Total waiting"]]]);
});
