// How long cases take from one activity to another, and how many miss the deadline.
import { answer, records } from "page/answer.js";
import { markedChart } from "page/charts.js";
import { BLUE, VERMILION } from "page/colours.js";
import { card, heading, note, stack, tiles } from "page/dom.js";
import { count, duration, percent } from "page/format.js";
import { histogram } from "page/histogram.js";
import { sumOf } from "page/lists.js";
import { slowerThan } from "page/live/drill.js";
import { rangePicker } from "page/live/range.js";
import { report } from "page/report.js";

/**
 * @typedef {object} Milestone a row of tables/milestones.csv, and more
 * @property {string} source
 * @property {string} target
 * @property {number} cases
 * @property {number} reached
 * @property {number | null} late
 * @property {number} mean_s
 * @property {number} median_s
 * @property {number} p95_s
 * @property {number} max_s
 * @property {number | null} deadline
 * @property {number} overdue of the cases that never reached the target
 * @property {[low: number, high: number, cases: number][]} bins
 * @property {string[]} says
 */

/** The bin that holds the deadline is cut in two, as the number of late cases is exact. @param {Milestone} milestone */
function splitAtDeadline({ bins: cells, deadline, late }) {
  const bins = cells.map(([low, high, cases]) => ({ low, high, cases }));
  if (deadline === null || late === null) return { timely: bins, late: [] };
  const after = bins.filter((bin) => bin.low > deadline);
  const both = bins.find((bin) => bin.low <= deadline && deadline < bin.high);
  const justLate = late - sumOf(after, (bin) => bin.cases);
  return {
    timely: [...bins.filter((bin) => bin.high <= deadline), ...(both ? [{ low: both.low, high: deadline, cases: both.cases - justLate }] : [])],
    late: [...(both ? [{ low: deadline, high: both.high, cases: justLate }] : []), ...after],
  };
}

/** @param {Milestone} milestone @param {number} index */
function chartCard(milestone, index) {
  const { source, target, deadline, p95_s: p95, max_s: max } = milestone;
  const bars = histogram({ p95, max }, deadline ?? 0);
  const { timely, late } = splitAtDeadline(milestone);
  const series = deadline === null
    ? [{ name: "Cases", values: bars.count(timely), colour: BLUE }]
    : [{ name: "In time", values: bars.count(timely), colour: BLUE }, { name: "Late", values: bars.count(late), colour: VERMILION }];
  const mark = deadline === null ? undefined : { at: deadline / bars.width, text: `Deadline: ${duration(deadline)}` };
  const title = `${source} → ${target}`;
  const chart = markedChart("bar", `Cases by time, ${title}`, bars.labels, series, bars.ticks, mark);
  return card(title, chart,
    rangePicker(chart, {
      key: `taking-${index + 1}`, edges: [...bars.labels.map((_, i) => duration(i * bars.width)), ""], cases: "Cases that take", open: true,
      first: mark && Math.round(mark.at) * bars.width === deadline ? Math.round(mark.at) : undefined,
      casesOf: (first) => slowerThan(source, target, first * bars.width),
    }),
    note(bars.isCut && `The last bar has all that take ${bars.labels.at(-1)}. `, "A case within 2% of a bar's edge may be in its neighbour."));
}

/** @param {Milestone} milestone */
function figures({ cases, reached, late, overdue, ...times }) {
  const hasTimes = report.timed && reached > 0;
  return tiles(
    ["Reached", count(reached), `${percent(reached, cases)} of ${count(cases)} that began`],
    ["Never reached", count(cases - reached), overdue ? `${count(overdue)} past the deadline` : "not in the times"],
    late !== null && ["Late", count(late), `${percent(late, reached)} of those that reached it`],
    hasTimes && ["Median", duration(times.median_s), `mean ${duration(times.mean_s)}`],
    hasTimes && ["95% within", duration(times.p95_s), `longest ${duration(times.max_s)}`]);
}

/** @param {HTMLElement} root */
function draw(root) {
  const { table, legs } = report.sections.milestones;
  /** @type {Milestone[]} */
  const milestones = records(table).map((row, i) => ({ ...row, ...legs[i] }));
  root.append(
    heading("Milestones", "The time runs from the end of a case's first event of one activity to the start of the next event of the other."),
    ...milestones.map((milestone, index) => stack(answer(milestone.says), figures(milestone), report.timed && milestone.reached > 0 && chartCard(milestone, index))));
}

/** @type {import("page/live/questions.js").Asks} */
const asks = {
  entries: [
    { option: "between", labels: ["From", "To"] },
    { option: "within", labels: ["Deadline, if any"], example: "48h", optional: true },
  ],
  another: "Another milestone",
  tables: () => ["milestones"],
  prompt: "How long do cases take from one activity to another, and how many are late? Name the two above.",
};

/** @type {import("page/main.js").View} */
export const view = { id: "milestones", title: "Milestones", sections: ["milestones"], opens: true, asks, draw };
