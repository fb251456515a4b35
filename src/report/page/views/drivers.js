// What slow cases have in common, or those with an outcome.
import { FEW_CASES, answer, caveat } from "page/answer.js";
import { barChart } from "page/charts.js";
import { BLUE, GREY, VERMILION } from "page/colours.js";
import { card, columns, el, heading, note } from "page/dom.js";
import { count, counted, duration, percent, signed } from "page/format.js";
import { inBand, keepOrDropColumn, naming, withResource, withValue } from "page/live/drill.js";
import { report } from "page/report.js";
import { table } from "page/table.js";

/**
 * @typedef {{kind: "column" | "activity" | "resource", column: string, value: string, cases: number, total: number,
 *   outcomes: number, restates: boolean, banded: boolean}} Driver
 * @typedef {object} Measure what is compared: a case's duration, or whether it has the outcome
 * @property {string} name
 * @property {string} excess
 * @property {number} all its sum over all cases
 * @property {(driver: Driver) => number} of its sum over a driver's cases
 * @property {(mean: number) => string} show
 * @property {(sum: number) => string} showSum
 */

const BARS = 10;

/** @returns {Measure} */
function measureOf() {
  const { outcome, outcomes } = report.sections.drivers;
  return outcome === null
    ? { name: "Mean duration", excess: "Excess time", all: report.duration.total, of: (driver) => driver.total, show: duration, showSum: duration }
    : { name: "With the outcome", excess: "Excess cases", all: outcomes, of: (driver) => driver.outcomes, show: (share) => percent(share), showSum: (sum) => count(Math.round(sum)) };
}

/** @param {Driver} driver @param {Measure} measure */
const othersMean = (driver, measure) => Math.max(measure.all - measure.of(driver), 0) / (report.cases - driver.cases);

/** @param {Driver} driver @param {Measure} measure */
const excessOf = (driver, measure) => measure.of(driver) - driver.cases * othersMean(driver, measure);

/** @param {Driver} driver */
const nameOf = ({ kind, column, value }) => (kind === "column" ? `${column}: ${value || "(empty)"}` : value);

/** @param {Driver} driver */
const doubtOf = (driver) => (driver.restates ? "may restate the outcome" : driver.cases < FEW_CASES && "few cases");

/** @param {string} title @param {Driver[]} drivers @param {Measure} measure */
function chartCard(title, drivers, measure) {
  const first = drivers.filter((driver) => excessOf(driver, measure) > 0).slice(0, BARS);
  const series = {
    name: measure.excess, values: first.map((driver) => excessOf(driver, measure)), show: measure.showSum, seconds: measure.showSum === duration,
    colour: VERMILION, colours: first.map((driver) => (doubtOf(driver) ? GREY : VERMILION)),
  };
  return first.length > 0 && card(title, barChart(`${measure.excess} by ${title.toLowerCase()}`, first.map(nameOf), [series]),
    first.some(doubtOf) && note("Grey: it has few cases, or may merely restate the outcome."));
}

/** @param {Driver} driver */
function casesOf({ kind, column, value, banded }) {
  if (kind !== "column") return kind === "activity" ? naming("--with", value) : withResource(value);
  // A column of bands may have a few stray texts besides.
  return (banded && /^(<|>=|-?[\d.]+\.\.)-?[\d.]+$/.test(value) ? inBand : withValue)(column, value);
}

/** @param {Driver[]} drivers @param {Measure} measure */
const listOf = (drivers, measure) =>
  table("Drivers", [
    { title: "Column", value: (driver) => driver.column },
    { title: "Value", value: (driver) => driver.value || "(empty)", show: (value, driver) => el("span", {}, value, ...[doubtOf(driver)].map((doubt) => doubt && caveat(doubt))) },
    { title: "Cases", value: (driver) => driver.cases, bar: BLUE },
    { title: measure.name, value: (driver) => measure.of(driver) / driver.cases, show: measure.show },
    { title: "In the others", value: (driver) => othersMean(driver, measure), show: measure.show },
    { title: measure.excess, value: (driver) => excessOf(driver, measure), show: (excess) => signed(excess, measure.showSum) },
    keepOrDropColumn(casesOf),
  ], drivers);

/** @param {HTMLElement} root */
function draw(root) {
  /** @type {{says: string[], outcome: string | null, rows: Driver[], count: number, leftOut: string[]}} */
  const { says, outcome, rows, count: all, leftOut } = report.sections.drivers;
  const measure = measureOf();
  /** @param {string} title @param {Driver["kind"]} kind */
  const chartOf = (title, kind) => chartCard(title, rows.filter((driver) => driver.kind === kind && !(kind === "activity" && driver.value === outcome)), measure);
  root.append(
    heading(outcome === null ? "What slow cases have in common" : `What cases with ${outcome} have in common`,
      `The excess is how much ${outcome === null ? "longer the cases take together" : "more often the cases have it"} than as many of the others. `,
      "A long case meets more activities and resources for that reason alone."),
    answer(says),
    columns(chartOf("Columns", "column"), chartOf("Activities", "activity"), chartOf("Resources", "resource")),
    card("All drivers", listOf(rows, measure),
      all > rows.length && note(`This page leaves out ${counted(all - rows.length, "row")} of little weight. tables/drivers.csv has them all.`),
      leftOut.length > 0 && note(`Left out, for over 1,000 different texts or a very long one: ${leftOut.join(", ")}. --by takes any column.`)));
}

/** @type {import("page/live/questions.js").Asks} */
const asks = {
  entries: [{ option: "drivers" }, { option: "outcome", labels: ["Outcome, if any"], optional: true }],
  tables: () => ["drivers"],
  prompt: "What do slow cases have in common? Press Show. With an outcome, which is an activity, it is what the cases that have it have in common.",
};

/** @type {import("page/main.js").View} */
export const view = { id: "drivers", title: "Drivers", sections: ["drivers"], opens: true, asks, draw };
