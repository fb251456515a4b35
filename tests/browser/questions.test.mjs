// The views of the questions: each leads with its answer, and shows the figures of its table.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ORDERS, csvFile, mine, openReport, readCsv } from "./harness.mjs";
import { arrows, chartOf, factsOf, graphOf, isDuration, numberIn, settled, showView, shownView, strayNodes, tableOf } from "./reading.mjs";

const ODD = "</script><img src=x onerror=alert(1)>";
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const answerOf = (page) => shownView(page).locator(".answer").first().innerText();

const out = mine(ORDERS, "--between", "Receive order", "Ship goods", "--within", "72h", "--period", "week", "--slowest", 5, "--drivers",
  "--by", "Region", "--compare", "North", "South", "--by", "Amount", "--bands", "500,2000");

/** Each case is its further cells, and then pairs of an activity and its minute. */
const logOf = (columns, cases) => csvFile("log.csv", [["case", "activity", "timestamp", "resource", ...columns], ...cases.flatMap((one, number) =>
  one.slice(columns.length).map(([activity, minute]) =>
    [number || ODD, activity, new Date(Date.UTC(2024, 0, 22, 10, minute)).toISOString(), ODD, ...one.slice(0, columns.length)]))]);
const times = (count, one) => Array(count).fill(one);

test("a milestone's histogram is cut exactly at the deadline, and the page opens on it", async (t) => {
  const reached = [10, 599, 600, 600, 601, 602, 2000].map((minute) => [["a", 0], ["b", minute]]);
  const page = await openReport(t, mine(logOf([], [...reached, [["a", 0]], [["a", 1999]]]), "--between", "a", "b", "--within", "10h"));
  assert.match(await answerOf(page), /^From "a" to "b" .* 3 of 7 cases .*\s+2 of the 9 cases with "a" .* never reached "b"/);
  const facts = await factsOf(page, ".tiles");
  assert.deepEqual([facts.Reached, facts["Never reached"], facts.Late], ["7", "2", "3"]);
  const { labels, "In time": timely, Late: late } = await chartOf(page, "Cases by time, a → b. Deadline: 10 h");
  const edge = labels.findIndex((label) => label.startsWith("10 h to"));
  assert.deepEqual([sum(timely.slice(0, edge)), sum(timely.slice(edge)), sum(late.slice(0, edge)), sum(late.slice(edge))], [4, 0, 0, 3]);
});

test("the trend, the groups and the drivers have the figures of their tables", async (t) => {
  const page = await openReport(t, out, { view: "trend" });
  const periods = readCsv(out, "tables/periods.csv");
  assert.match(await answerOf(page), /look faster than they are/);
  assert.deepEqual((await chartOf(page, "Cases started and ended")).Started, periods.map((row) => Number(row.started)));
  assert.deepEqual((await chartOf(page, "Open cases"))["Open cases"], periods.map((row) => Number(row.open)));
  const { Mean } = await chartOf(page, "Case duration by period. Slow cases not ended");
  periods.forEach((row, i) => assert.ok(row.mean_s ? Math.abs(Mean[i] * 86400 - row.mean_s) < 1e-3 : Number.isNaN(Mean[i])));
  const shown = await tableOf(page, "Periods");
  assert.deepEqual([shown[0].From, shown.at(-1).From], [periods[0].period, `${periods.at(-1).period}looks too fast`]);

  await showView(page, "Groups");
  const bands = readCsv(out, "tables/groups.csv").filter((row) => row.column === "Amount");
  assert.deepEqual(await chartOf(page, "Cases by group of Amount"), { labels: bands.map((row) => row.value), Cases: bands.map((row) => Number(row.cases)) });
  assert.deepEqual((await tableOf(page, "Groups 2")).map((row) => row.Amount.endsWith("few cases")), bands.map((row) => row.cases < 10));

  await showView(page, "Drivers");
  assert.match(await answerOf(page), /associations, not causes/);
  const drivers = readCsv(out, "tables/drivers.csv");
  (await tableOf(page, "Drivers")).forEach((row, i) => {
    assert.deepEqual([row.Column, row.Value.replace("few cases", ""), row.Cases], [drivers[i].column, drivers[i].value, drivers[i].cases]);
    assert.ok(isDuration(row["In the others"], drivers[i].others_mean_s) && isDuration(row["Excess time"].slice(1), Math.abs(drivers[i].excess_s)));
  });
});

test("a slow case is a timeline of its events, and rework is ranked", async (t) => {
  const page = await openReport(t, out, { view: "slowest" });
  const third = readCsv(out, "tables/slowest.csv").filter((row) => row.rank === "3");
  await shownView(page).getByRole("link", { name: third[0].case }).click();
  await settled(page);
  assert.deepEqual((await tableOf(page, "Events of the case")).map((row) => [row.Activity, row.Resource]), third.map((row) => [row.activity, row.resource]));
  const places = await shownView(page).locator(".timeline:not(.whole) .work").evaluateAll((bars) => bars.map((bar) => parseFloat(bar.style.left)));
  third.forEach((row, i) => assert.ok(Math.abs(places[i] - (Date.parse(row.start) - Date.parse(third[0].start)) / 10 / row.duration_s) < 0.01));

  await showView(page, "Rework");
  const repeated = readCsv(out, "tables/activities.csv").filter((row) => row.repeat_cases > 0).sort((a, b) => b.repeat_cases - a.repeat_cases);
  assert.ok((await answerOf(page)).startsWith(`"${repeated[0].activity}" is repeated`));
  assert.deepEqual(await chartOf(page, "Cases that repeat"), { labels: repeated.map((row) => row.activity), Cases: repeated.map((row) => Number(row.repeat_cases)) });
});

test("two groups share one map, per case, and names stay text in every view", async (t) => {
  const log = logOf(["Team"], [...times(30, ["big", ["a", 0], ["b", 5]]), ...times(10, ["big", ["a", 0], [ODD, 5], ["b", 9]]), ...times(2, [ODD, ["a", 0], ["b", 50]]), ...times(2, [ODD, ["a", 0], ["c", 1], ["b", 2]])]);
  const questions = ["--by", "Team", "--compare", "big", ODD, "--drivers", "--outcome", ODD, "--slowest", 99, "--same-resource", "a", "b", "--between", "a", ODD];
  const page = await openReport(t, mine(log, ...questions), { view: "comparison" });
  assert.match(await answerOf(page), /has only 4 cases/);
  const graph = await graphOf(page);
  assert.deepEqual(strayNodes(graph), []);
  const labelOf = (source, target) => graph.edges.find((edge) => edge.source === source && edge.target === target).label;
  assert.deepEqual([labelOf("a", "b"), labelOf("a", "c"), labelOf("a", ODD)], ["−33.3%", "only there", "never there"]);
  assert.equal(arrows(graph.edges).length, 7);

  await showView(page, "Four eyes");
  assert.deepEqual(await tableOf(page, "Who did a and b"), [{ Resource: ODD, Cases: "44", Share: "100%" }]);
  await showView(page, "Drivers");
  assert.equal((await tableOf(page, "Drivers")).find((row) => row.Column === "activity").Value, `${ODD}may restate the outcome`);
  await showView(page, "Groups");
  assert.equal((await tableOf(page, "Groups")).find((row) => row.Team === "big")[`With ${ODD}`], "10 (25%)");
  for (const title of ["Milestones", "Slowest"]) await showView(page, title);
  assert.equal(await page.locator("main img").count(), 0);
});

test("working time is named, and never shown in days", async (t) => {
  const page = await openReport(t, mine(ORDERS, "--hours", "Mon-Sat 06:00-22:00", "--timezone", "Europe/Berlin"), { view: "overview" });
  assert.match(await page.locator("#calendar").innerText(), /Mon-Sat 06:00-22:00 in Europe\/Berlin/);
  const facts = await factsOf(page, ".tiles");
  assert.ok(facts["Median case duration"].endsWith(" h") && numberIn(facts["Median case duration"]) > 24 && facts["Time span"].endsWith(" d"));
  await showView(page, "Bottlenecks");
  assert.doesNotMatch(await shownView(page).innerText(), /\d (d|yr)\b/);
});
