// Which cases deviate: fitness by the groups of --by and the periods of --period.
import { records } from "page/answer.js";
import { markedChart } from "page/charts.js";
import { BLUE, ORANGE } from "page/colours.js";
import { card, note } from "page/dom.js";
import { counted, percent } from "page/format.js";
import { descending, groupBy } from "page/lists.js";
import { report } from "page/report.js";
import { table } from "page/table.js";

/**
 * @typedef {{cases: number, fitting_cases: number, unaligned_cases: number, fitness: number | null}} Verdicts
 * @typedef {Verdicts & {column: string, value: string}} Group
 * @typedef {Omit<Verdicts, "cases"> & {period: string, started: number}} Period
 */

/** @param {Verdicts} verdicts */
const aligned = (verdicts) => verdicts.cases - verdicts.unaligned_cases;

/** @param {Verdicts} verdicts */
const deviating = (verdicts) => aligned(verdicts) - verdicts.fitting_cases;

/** @param {number} share negative or NaN if no case was aligned */
const showShare = (share) => (share >= 0 ? percent(share) : "unknown");

/** @param {string} column @param {Group[]} groups @param {number} omitted */
const groupCard = (column, groups, omitted) =>
  card(`Fitness by ${column}`,
    table(`Fitness by ${column}`, [
      { title: column, value: (group) => group.value || "(empty)" },
      { title: "Cases", value: (group) => group.cases },
      { title: "Deviating cases", value: deviating, bar: ORANGE },
      { title: "Fitting", value: (group) => (aligned(group) ? group.fitting_cases / aligned(group) : -1), show: showShare },
      { title: "Fitness", value: (group) => group.fitness ?? -1, show: showShare },
    ], descending(groups, deviating), 10),
    omitted > 0 && note(`tables/groups.csv has ${counted(omitted, "smaller group")} more.`));

/** @param {Period[]} periods */
function periodCard(periods) {
  /** @param {string} name @param {string} colour @param {(period: Period) => number} shareOf */
  const series = (name, colour, shareOf) =>
    ({ name, colour, values: periods.map((period) => 100 * shareOf(period)), show: (/** @type {number} */ value) => showShare(value / 100) });
  return card("Fitness by the period in which cases started, in percent",
    markedChart("line", "Fitness by period", periods.map((period) => period.period), [
      series("Fitness", BLUE, (period) => period.fitness ?? NaN),
      series("Fitting cases", ORANGE, (period) => period.fitting_cases / (period.started - period.unaligned_cases)),
    ]),
    note("Cases of the last periods may not have ended yet. The steps that they still lack count as skipped."));
}

export function fitnessCards() {
  const { groupFitness, periodFitness } = report.sections;
  /** @type {Group[]} */
  const groups = groupFitness?.rows ?? [];
  return [
    ...[...groupBy(groups, (group) => group.column)].map(([column, own]) => groupCard(column, own, groupFitness.omitted)),
    ...(periodFitness ? [periodCard(records(periodFitness))] : []),
  ];
}
