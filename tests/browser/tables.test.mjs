// The views that are made of tables and charts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ORDERS, csvFile, mine, openReport, readCsv, readJson, timedLog, times } from "./harness.mjs";
import { chartOf, factsOf, graphOf, isDuration, numberIn, press, settled, shownView, tableOf } from "./reading.mjs";

const out = mine(ORDERS);
const sum = (numbers) => numbers.reduce((a, b) => a + b);

test("the overview has the figures of summary.json and activities.csv", async (t) => {
  const page = await openReport(t, out, { view: "overview" });
  const summary = readJson(out, "summary.json");
  const facts = await factsOf(page);
  assert.deepEqual([facts.Events, facts.Cases, facts.Activities, facts.Read].map(numberIn), [summary.events, summary.cases, summary.activities, summary.rows.read]);
  assert.ok(isDuration(facts["Median case duration"], summary.case_duration_s.median));
  assert.ok(isDuration(facts["Time span"], (Date.parse(summary.last_time) - Date.parse(summary.first_time)) / 1000));
  assert.equal(sum((await chartOf(page, "Events over time")).Events), summary.events);
  assert.equal(sum((await chartOf(page, "Cases by duration")).Cases), summary.cases);
  assert.ok(await page.locator("#filtered").isHidden());

  const activities = readCsv(out, "tables/activities.csv");
  const ending = activities.filter((row) => row.ends > 0).sort((a, b) => b.ends - a.ends);
  assert.deepEqual(await chartOf(page, "Cases end with"), { labels: ending.map((row) => row.activity), values: ending.map((row) => Number(row.ends)) });
  await press(page, "Activity");
  assert.deepEqual(
    (await tableOf(page, "Activities")).map((row) => [row.Activity, row.Events, row.Cases]),
    activities.map((row) => [row.activity, row.events, row.cases]));
});

test("a log small enough to count by hand: days, open cases, durations and quality", async (t) => {
  const log = csvFile("log.csv", [
    ["Case ID", "Activity", "Start Timestamp", "Complete Timestamp", "Resource"],
    ["1", "a", "2024-01-20 23:00", "2024-01-20 23:30", "Clerk"],
    ["1", "b", "2024-01-20 23:00", "2024-01-20 23:40", ""],
    ["1", "c", "2024-02-08 11:30", "2024-02-08 11:30", "Clerk"],
    ["2", "a", "2024-01-21 10:00", "2024-01-21 09:00", "Clerk"],
  ]);
  const page = await openReport(t, mine(log), { view: "overview" });
  const { labels, Events } = await chartOf(page, "Events over time");
  assert.deepEqual([labels[0], labels.at(-1), Events], ["20 Jan 2024", "8 Feb 2024", [2, 1, ...times(17, 0), 1]]);
  assert.deepEqual(await chartOf(page, "Open cases over time"), { labels, "Open cases": [1, 2, ...times(18, 1)] });
  const { Cases } = await chartOf(page, "Cases by duration");
  assert.deepEqual([Cases[0], Cases.at(-1), sum(Cases)], [1, 1, 2]);
  assert.deepEqual(await shownView(page).locator(".findings strong").allTextContents(), [
    "1 step (50%) had two events that start at the same time.",
    "1 step (50%) began before the earlier event had ended.",
    "1 event (25%) had an end before the start.",
    "1 event (25%) had no resource.",
  ]);
});

test("a log of three hours has bars of five minutes", async (t) => {
  const page = await openReport(t, mine(timedLog("log.csv", Array.from({ length: 170 }, (_, i) => [["a", i], ["b", i + 10]]))), { view: "overview" });
  const { labels, Events } = await chartOf(page, "Events over time");
  assert.deepEqual([labels[0], labels[1], Events], ["20 Jan 2024 10:00", "20 Jan 2024 10:05", [5, 5, ...times(32, 10), 5, 5]]);
});

test("settings are those of the run", async (t) => {
  const page = await openReport(t, mine(ORDERS, "--min-count", 7, "--timezone", "Europe/Berlin"), { view: "settings" });
  const options = Object.fromEntries((await tableOf(page, "Options")).map((row) => [row.Option, row.Value]));
  assert.deepEqual([options["--min-count"], options["--timezone"], (await factsOf(page)).Case], ["7", "Europe/Berlin", "Case ID"]);
  assert.match(await shownView(page).textContent(), /orders\.csv.*cytoscape.*Permission is hereby granted/s);
});

test("a filtered log is marked, and the mark leads to what each filter removed", async (t) => {
  const filtered = mine(ORDERS, "--where", "Amount>100", "--without", "Reject order");
  const page = await openReport(t, filtered);
  await page.getByRole("link", { name: "Filtered" }).click();
  const { removed } = readJson(filtered, "summary.json");
  assert.equal(removed.length, 2);
  assert.deepEqual(
    await tableOf(page, "What each filter removed"),
    removed.map(({ by, events, cases }) => ({ "Removed by": by, Events: String(events), Cases: String(cases ?? "not counted") })));
});

test("rows that a joined table lacks are among the findings", async (t) => {
  const joined = mine(ORDERS, "--join", csvFile("staff.csv", [["Name", "Shift"], ["Sales 1", "day"]]), "--on", "Resource=Name");
  const page = await openReport(t, joined, { view: "overview" });
  const [{ unmatched }] = readJson(joined, "summary.json").joins;
  assert.match(await page.getByText("had no match in staff.csv").innerText(), new RegExp(`^${unmatched} rows`));
});

test("groups are those of groups.csv, the largest first", async (t) => {
  const grouped = mine(ORDERS, "--by", "Region");
  const groups = readCsv(grouped, "tables/groups.csv").sort((a, b) => b.cases - a.cases);
  const page = await openReport(t, grouped, { view: "groups" });
  const rows = await tableOf(page, "Groups");
  assert.ok(groups.length > 1);
  assert.deepEqual(rows.map((row) => [row.Region, row.Cases, row.Events]), groups.map((group) => [group.value, group.cases, group.events]));
  const chart = await chartOf(page, "Case duration by group");
  assert.deepEqual(chart.labels, groups.map((group) => group.value));
  groups.forEach((group, i) => {
    assert.ok(isDuration(rows[i]["Mean duration"], group.mean_s) && isDuration(rows[i].Median, group.median_s));
    assert.ok(Math.abs(chart.Mean[i] * 86400 - group.mean_s) < 1e-3);
  });
});

test("bottlenecks rank the steps of dfg.csv, and lead to the map", async (t) => {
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
