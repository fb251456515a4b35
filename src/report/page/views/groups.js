// Case durations by the column of --by.
import { barChart } from "page/charts.js";
import { BLUE, ORANGE } from "page/colours.js";
import { card, columns, heading, note } from "page/dom.js";
import { counted, duration, percent } from "page/format.js";
import { descending } from "page/lists.js";
import { report } from "page/report.js";
import { table } from "page/table.js";

/** @typedef {{value: string, cases: number, events: number, mean_s: number, median_s: number, p95_s: number}} Group */

const BARS = 15;

/** @param {Group} group */
const nameOf = (group) => group.value || "(empty)";

/** @param {Group[]} groups */
function charts(groups) {
  const names = groups.map(nameOf);
  /** @param {string} name @param {"median_s" | "mean_s"} key @param {string} colour */
  const durations = (name, key, colour) => ({ name, values: groups.map((group) => group[key]), colour, show: duration, seconds: true });
  return columns(
    card("Cases", barChart("Cases by group", names, [{ name: "Cases", values: groups.map((group) => group.cases), colour: BLUE }])),
    report.timed && card("Case duration",
      barChart("Case duration by group", names, [durations("Median", "median_s", BLUE), durations("Mean", "mean_s", ORANGE)])));
}

/** @param {HTMLElement} root */
function draw(root) {
  /** @type {{column: string, rows: Group[], omitted: number}} */
  const { column, rows, omitted } = report.sections.groups;
  const groups = descending(rows, (group) => group.cases);
  const all = table("Groups", [
    { title: column, value: nameOf },
    { title: "Cases", value: (group) => group.cases, bar: BLUE },
    { title: "Share", value: (group) => group.cases, show: (cases) => percent(cases, report.cases) },
    { title: "Events", value: (group) => group.events },
    report.timed && { title: "Mean duration", value: (group) => group.mean_s, show: duration, bar: ORANGE },
    report.timed && { title: "Median", value: (group) => group.median_s, show: duration },
    report.timed && { title: "95th pct.", value: (group) => group.p95_s, show: duration },
  ], groups);
  root.append(
    heading(`Cases by ${column}`, "A case belongs to the group of its first value that is not empty.",
      groups.length > BARS && ` The charts show the ${BARS} largest groups.`),
    charts(groups.slice(0, BARS)),
    card("All groups", all, omitted > 0 && note(`This page leaves out ${counted(omitted, "group")}. tables/groups.csv has them all.`)));
}

/** @type {import("page/main.js").View} */
export const view = { id: "groups", title: "Groups", section: "groups", draw };
