// Case durations by the column of --by. The slowest groups lead, however small they are.
import { barChart } from "page/charts.js";
import { BLUE, ORANGE, VERMILION } from "page/colours.js";
import { card, columns, el, heading, note, tiles } from "page/dom.js";
import { counted, duration, percent } from "page/format.js";
import { descending } from "page/lists.js";
import { report } from "page/report.js";
import { table } from "page/table.js";

/** @typedef {{value: string, cases: number, events: number, mean_s: number, median_s: number, p95_s: number}} Group */

const BARS = 15;
/** A group stands out if its cases take this many times as long as the others. */
const SLOW = 1.5;
const SLOW_OF_A_KIND = 3;

/** @param {Group} group */
const nameOf = (group) => group.value || "(empty)";

/** The mean duration of all other cases. @param {Group} group */
const othersMean = ({ cases, mean_s }) => (cases < report.cases ? Math.max(report.duration.total - cases * mean_s, 0) / (report.cases - cases) : mean_s);

/** @param {Group} group */
const isSlow = (group) => group.mean_s > 0 && group.mean_s >= SLOW * othersMean(group);

/** @param {Group} group */
function slowness(group) {
  const times = group.mean_s / othersMean(group);
  return times < 1000 ? `${times.toFixed(times < 9.95 ? 1 : 0)}× as long` : "far longer";
}

/** Those that lose the most time in all, and the slowest, which may be single cases. @param {Group[]} groups */
function slowest(groups) {
  const slow = groups.filter(isSlow);
  const rankings = [descending(slow, (group) => group.cases * (group.mean_s - othersMean(group))), descending(slow, (group) => group.mean_s)];
  return [...new Set(rankings.flatMap((ranking) => ranking.slice(0, SLOW_OF_A_KIND)))];
}

/** @param {Group[]} groups */
function charts(groups) {
  const names = groups.map(nameOf);
  /** @param {string} name @param {"median_s" | "mean_s"} key @param {string} colour */
  const durations = (name, key, colour) => ({ name, values: groups.map((group) => group[key]), colour, show: duration, seconds: true });
  const colours = groups.map((group) => (isSlow(group) ? VERMILION : BLUE));
  return columns(
    card("Cases", barChart("Cases by group", names, [{ name: "Cases", values: groups.map((group) => group.cases), colour: BLUE, colours }]),
      groups.some(isSlow) && note(`Red: its cases take at least ${SLOW} times as long as the others, on average.`)),
    report.timed && card("Case duration",
      barChart("Case duration by group", names, [durations("Median", "median_s", BLUE), durations("Mean", "mean_s", ORANGE)])));
}

/** @param {string} column @param {Group[]} groups */
const listOf = (column, groups) =>
  table("Groups", [
    { title: column, value: nameOf, show: (name, group) => el("span", {}, name, isSlow(group) && el("span", { class: "slow" }, slowness(group))) },
    { title: "Cases", value: (group) => group.cases, bar: BLUE },
    { title: "Share", value: (group) => group.cases, show: (cases) => percent(cases, report.cases) },
    { title: "Events", value: (group) => group.events },
    report.timed && { title: "Mean duration", value: (group) => group.mean_s, show: duration, bar: ORANGE },
    report.timed && { title: "Median", value: (group) => group.median_s, show: duration },
    report.timed && { title: "95th pct.", value: (group) => group.p95_s, show: duration },
  ], groups);

/** @param {Group} group @returns {import("page/dom.js").Fact} */
const slowTile = (group) => [nameOf(group), slowness(group), `${duration(group.mean_s)} against ${duration(othersMean(group))}, in ${counted(group.cases, "case")}`];

/** @param {HTMLElement} root */
function draw(root) {
  /** @type {{column: string, rows: Group[], omitted: number}} */
  const { column, rows, omitted } = report.sections.groups;
  const slow = slowest(rows);
  const groups = [...new Set([...slow, ...descending(rows, (group) => group.cases)])];
  root.append(
    heading(`Cases by ${column}`, "A case belongs to the group of its first value that is not empty.",
      slow.length > 0 && " The slowest groups come first, and then the largest.",
      groups.length > BARS && ` The charts show the ${slow.length ? `first ${BARS}` : `${BARS} largest groups`}.`),
    ...(slow.length ? [tiles(...slow.slice(0, SLOW_OF_A_KIND).map(slowTile))] : []),
    charts(groups.slice(0, BARS)),
    card("All groups", listOf(column, groups),
      omitted > 0 && note(`This page has the largest and the slowest, and leaves out ${counted(omitted, "group")}. tables/groups.csv has them all.`)));
}

/** @type {import("page/main.js").View} */
export const view = { id: "groups", title: "Groups", sections: ["groups"], draw };
