// Cases, their durations and their outcomes by each column of --by. The slowest groups lead, however small they are.
import { FEW_CASES, answer, caveat } from "page/answer.js";
import { barChart } from "page/charts.js";
import { BLUE, ORANGE, VERMILION } from "page/colours.js";
import { card, columns, el, heading, note, stack, tiles } from "page/dom.js";
import { countAndShare, counted, duration, percent } from "page/format.js";
import { descending } from "page/lists.js";
import { inBand, keepOrDropColumn, withValue } from "page/live/drill.js";
import { report } from "page/report.js";
import { table } from "page/table.js";

/** @typedef {{value: string, cases: number, events: number, mean_s: number, median_s: number, p95_s: number, outcome_cases: number}} Group */
/** @typedef {{column: string, banded: boolean, says: string[], rows: Group[], omitted: number}} Grouping */

const BARS = 15;
/** A group stands out if its cases take this many times as long as the others. */
const SLOW = 1.5;
const SLOW_OF_A_KIND = 3;

/** @param {Group} group */
const nameOf = (group) => group.value || "(empty)";

/** @returns {string | false} the title of the figures of --outcome */
const outcomeTitle = () => typeof report.settings.outcome === "string" && `With ${report.settings.outcome}`;

/** @param {Group} group */
const outcomeShare = (group) => group.outcome_cases / group.cases;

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

/** @param {string} column @param {Group[]} groups */
function charts(column, groups) {
  const names = groups.map(nameOf);
  /** @param {string} name @param {"median_s" | "mean_s"} key @param {string} colour */
  const durations = (name, key, colour) => ({ name, values: groups.map((group) => group[key]), colour, show: duration, seconds: true });
  const colours = groups.map((group) => (isSlow(group) ? VERMILION : BLUE));
  const outcome = outcomeTitle();
  return columns(
    outcome && card(outcome, barChart(`Outcome by group of ${column}`, names,
      [{ name: "Of 100 cases", values: groups.map((group) => 100 * outcomeShare(group)), colour: ORANGE, show: (share) => percent(share, 100) }]), note("In percent of the group's cases.")),
    card("Cases", barChart(`Cases by group of ${column}`, names, [{ name: "Cases", values: groups.map((group) => group.cases), colour: BLUE, colours }]),
      groups.some(isSlow) && note(`Red: its cases take at least ${SLOW} times as long as the others, on average.`)),
    report.timed && card("Case duration",
      barChart(`Case duration by group of ${column}`, names, [durations("Median", "median_s", BLUE), durations("Mean", "mean_s", ORANGE)])));
}

/** @param {Group} group */
const nameCell = (group) =>
  el("span", {}, nameOf(group), isSlow(group) && el("span", { class: "slow" }, slowness(group)), group.cases < FEW_CASES && caveat("few cases"));

/** @param {string} label @param {string} column @param {boolean} banded @param {Group[]} groups */
const listOf = (label, column, banded, groups) =>
  table(label, [
    { title: column, value: nameOf, show: (_, group) => nameCell(group) },
    { title: "Cases", value: (group) => group.cases, bar: BLUE },
    { title: "Share", value: (group) => group.cases, show: (cases) => percent(cases, report.cases) },
    { title: "Events", value: (group) => group.events },
    Boolean(outcomeTitle()) && { title: String(outcomeTitle()), value: outcomeShare, show: (_, group) => countAndShare(group.outcome_cases, group.cases) },
    report.timed && { title: "Mean duration", value: (group) => group.mean_s, show: duration, bar: ORANGE },
    report.timed && { title: "Median", value: (group) => group.median_s, show: duration },
    report.timed && { title: "95th pct.", value: (group) => group.p95_s, show: duration },
    keepOrDropColumn((group) => (banded ? inBand : withValue)(column, group.value)),
  ], groups);

/** @param {Group} group @returns {import("page/dom.js").Fact} */
const slowTile = (group) => [nameOf(group), slowness(group), `${duration(group.mean_s)} against ${duration(othersMean(group))}, in ${counted(group.cases, "case")}`];

/** @param {Grouping} grouping @param {number} index */
function groupingOf({ column, banded, says, rows, omitted }, index) {
  const slow = slowest(rows);
  const groups = banded ? rows : [...new Set([...slow, ...descending(rows, (group) => group.cases)])];
  return stack(
    heading(`Cases by ${column}`, "A case belongs to the group of its first value that is not empty.",
      !banded && slow.length > 0 && " The slowest groups come first, and then the largest.",
      groups.length > BARS && ` The charts show the ${slow.length || banded ? `first ${BARS}` : `${BARS} largest groups`}.`),
    answer(says),
    slow.length > 0 && tiles(...slow.slice(0, SLOW_OF_A_KIND).map(slowTile)),
    charts(column, groups.slice(0, BARS)),
    card("All groups", listOf(index ? `Groups ${index + 1}` : "Groups", column, banded, groups),
      omitted > 0 && note(`This page has the largest and the slowest, and leaves out ${counted(omitted, "group")}. tables/groups.csv has them all.`)));
}

/** @param {HTMLElement} root */
const draw = (root) => root.append(...report.sections.groups.map(groupingOf));

/** @type {import("page/live/questions.js").Asks} */
const asks = {
  entries: [
    { option: "by", labels: ["Column"] },
    { option: "bands", labels: ["Bands of numbers"], example: "5000,25000", optional: true },
    { option: "outcome", labels: ["Outcome, if any"], optional: true },
  ],
  tables: () => ["groups"],
  prompt: "Which groups of cases are slow? Choose a column above. An outcome is an activity whose cases are counted too.",
};

/** @type {import("page/main.js").View} */
export const view = { id: "groups", title: "Groups", sections: ["groups"], opens: true, asks, draw };
