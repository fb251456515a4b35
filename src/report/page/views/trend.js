// Cases and their durations, period by period.
import { answer, caveat, records } from "page/answer.js";
import { lineChart, markedChart } from "page/charts.js";
import { BLUE, GREY, ORANGE, VERMILION } from "page/colours.js";
import { card, columns, el, heading, note } from "page/dom.js";
import { counted, date, duration } from "page/format.js";
import { keepOrDropColumn, starting } from "page/live/drill.js";
import { report } from "page/report.js";
import { table } from "page/table.js";

/**
 * @typedef {{period: string, started: number, ended: number, open: number, events: number,
 *   mean_s: number | null, median_s: number | null, p95_s: number | null}} Period
 */

/** @param {string} first a period's first date @param {string} unit */
function nameOf(first, unit) {
  const [day, month, year] = date(Date.parse(first)).split(" ");
  const quarter = `Q${Math.ceil(Number(first.slice(5, 7)) / 3)}`;
  return { year, quarter: `${quarter} ${year}`, month: `${month} ${year}` }[unit] ?? `${day} ${month} ${year}`;
}

/** The first date of the period after it. @param {string} first */
function dateAfter(first) {
  const { unit } = report.sections.periods;
  const next = new Date(first);
  const days = { day: 1, week: 7 }[String(unit)];
  if (days) next.setUTCDate(next.getUTCDate() + days);
  else next.setUTCMonth(next.getUTCMonth() + ({ month: 1, quarter: 3 }[String(unit)] ?? 12));
  return next.toISOString().slice(0, 10);
}

/** @param {Period[]} periods @param {string} unsettled */
function listOf(periods, unsettled) {
  /** @param {string} title @param {"mean_s" | "median_s" | "p95_s"} key @returns {import("page/table.js").Column<Period>} */
  const time = (title, key) => ({ title, value: (period) => period[key] ?? -1, show: (seconds) => (seconds < 0 ? "" : duration(seconds)) });
  return table("Periods", [
    { title: "From", value: (period) => period.period, show: (first) => el("span", {}, first, first >= unsettled && caveat("looks too fast")) },
    { title: "Started", value: (period) => period.started, bar: BLUE },
    { title: "Ended", value: (period) => period.ended },
    { title: "Open", value: (period) => period.open },
    { title: "Events", value: (period) => period.events },
    time("Mean duration", "mean_s"), time("Median", "median_s"), time("95th pct.", "p95_s"),
    keepOrDropColumn(({ period }) => starting(period, dateAfter(period))),
  ], periods);
}

/** @param {HTMLElement} root */
function draw(root) {
  const { says, unit, unsettled, table: cells } = report.sections.periods;
  /** @type {Period[]} */
  const periods = records(cells);
  const labels = periods.map((period) => nameOf(period.period, unit));
  /** @param {string} name @param {Exclude<keyof Period, "period">} key @param {string} colour */
  const series = (name, key, colour) => ({ name, values: periods.map((period) => period[key] ?? NaN), colour });
  const times = [series("Median", "median_s", BLUE), series("Mean", "mean_s", ORANGE), series("95th percentile", "p95_s", GREY)]
    .map((one) => ({ ...one, seconds: true, show: (/** @type {number} */ seconds) => (Number.isNaN(seconds) ? "no case" : duration(seconds)) }));
  const mark = { at: periods.filter((period) => period.period < unsettled).length, text: "Slow cases not ended", shades: true };
  root.append(
    heading("Trend", `A case's duration counts for the ${unit} in which it started. A case ends with its last event in the log.`),
    answer(says),
    card(`Case duration by ${unit}`, markedChart("line", "Case duration by period", labels, times, labels, mark),
      note(`Shaded: less time is left between the ${unit} and the end of the log than 95% of cases take.`)),
    columns(
      card("Started and ended", markedChart("line", "Cases started and ended", labels, [series("Started", "started", BLUE), series("Ended", "ended", ORANGE)])),
      card(`Open at the end of the ${unit}`, lineChart("Open cases", labels, [series("Open cases", "open", VERMILION)]))),
    card("All periods", listOf(periods, unsettled),
      cells.omitted > 0 && note(`This page leaves out the first ${counted(cells.omitted, unit)}. tables/periods.csv has them all.`)));
}

/** @type {import("page/live/questions.js").Asks} */
const asks = {
  entries: [{ option: "period", labels: ["Period"], first: "month" }],
  tables: () => ["periods"],
  prompt: "Are cases getting slower? Choose a period above.",
};

/** @type {import("page/main.js").View} */
export const view = { id: "trend", title: "Trend", sections: ["periods"], opens: true, asks, draw };
