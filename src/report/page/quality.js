// What is odd about the log, and what became of its rows, in plain words.
import { card, el, facts, note } from "page/dom.js";
import { count, countAndShare, counted, percent } from "page/format.js";
import { report, sizeOf, stepCount } from "page/report.js";
import { table } from "page/table.js";

/** @returns {{amount: number, unit: string, of?: number, what: string, meaning: string}[]} */
function findings() {
  const { quality, rows, events } = report;
  const hasResources = sizeOf(report.resources) > 0;
  return [
    { amount: rows.rejected, unit: "row", of: rows.read, what: "could not be read", meaning: "They are left out, and listed in tables/rejected.csv." },
    ...report.joins.rows.map((join) => ({
      amount: join.unmatched, unit: "row", of: rows.read, what: `had no match in ${join.table}`,
      meaning: report.settings.inner ? "They are left out." : "The table's columns are empty for them.",
    })),
    {
      amount: report.timed ? quality.tiedTimes : 0, unit: "step", of: stepCount(), what: "had two events that start at the same time",
      meaning: "Their order comes from --order, then the end time, then the input, so it may not be what happened.",
    },
    { amount: quality.overlaps, unit: "step", of: stepCount(), what: "began before the earlier event had ended", meaning: "Their waiting time counts as 0." },
    { amount: quality.endsBeforeStarts, unit: "event", of: events, what: "had an end before the start", meaning: "Their work time counts as 0." },
    { amount: hasResources ? quality.noResource : 0, unit: "event", of: events, what: "had no resource", meaning: "No handover is counted to or from them." },
    { amount: quality.unpairedStarts, unit: "start", what: "had no completion", meaning: "Each counts as an event that took no time." },
    { amount: quality.unpairedCompletions, unit: "completion", what: "had no start", meaning: "Each counts as an event that took no time." },
    { amount: quality.noStart, unit: "row", what: "had an end and no start", meaning: "Each counts as an event that took no time." },
    { amount: quality.emptyTraces, unit: "trace", what: "had no events", meaning: "They are not counted as cases." },
  ].filter((finding) => finding.amount > 0);
}

export function qualityCard() {
  /** @param {string} what @param {string} meaning */
  const item = (what, meaning) => el("li", {}, el("strong", {}, what), el("span", {}, meaning));
  const items = findings().map(({ amount, unit, of, what, meaning }) =>
    item(`${counted(amount, unit)}${of ? ` (${percent(amount, of)})` : ""} ${what}.`, meaning));
  if (!report.timed) items.push(item("The log was read without times.", "So there are no durations and no bottlenecks."));
  if (!sizeOf(report.resources)) items.push(item("The log names no resources.", "If a column says who did the work, name it with --resource."));
  return card("Data quality", items.length
    ? el("ul", { class: "findings" }, ...items)
    : note("Nothing odd was found: no unreadable rows, no tied or overlapping times, and no missing resources."));
}

export function rowsCard() {
  const { read, used, rejected, filtered } = report.rows;
  return card("Rows of the input",
    facts(["Read", count(read)], ["Used", countAndShare(used, read)], ["Filtered out", countAndShare(filtered, read)], ["Rejected", countAndShare(rejected, read)]),
    report.removals.rows.length > 0 && table("What each filter removed", [
      { title: "Removed by", value: (removal) => removal.what, show: (what) => el("code", {}, what) },
      { title: "Events", value: (removal) => removal.events },
      { title: "Cases", value: (removal) => removal.cases ?? -1, show: (cases) => (cases < 0 ? "not counted" : count(cases)) },
    ], report.removals.rows));
}
