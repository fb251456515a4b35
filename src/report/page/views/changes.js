// Two snapshots side by side: their events, and the steps that became more or less frequent, faster or slower.
import { BY_WAIT, CHANGE_POINTER, PER_CASE, changes, difference, omissions, stepName, verdict } from "page/changes.js";
import { card, heading, note, stack, tiles } from "page/dom.js";
import { count, duration, percent, signed } from "page/format.js";
import { descending } from "page/lists.js";
import { linkId } from "page/report.js";
import { link } from "page/state.js";
import { table } from "page/table.js";

/** @import {Figures, Measure, StepChange} from "page/changes.js" */
/** @import {Column} from "page/table.js" */

/** @type {Column<Figures>[]} */
const COUNTS = [{ title: "Before", value: (item) => item.counts[0] }, { title: "Now", value: (item) => item.counts[1] }];

/** @param {Measure} measure @param {string} unit what the titles end in @returns {Column<Figures>[]} */
const comparison = (measure, unit = "") => [
  { title: `Before${unit}`, value: (item) => measure.of(item)?.[0] ?? 0, show: measure.show },
  { title: `Now${unit}`, value: (item) => measure.of(item)?.[1] ?? 0, show: measure.show },
  { title: `Change${unit}`, value: (item) => difference(measure.of(item)), show: (value) => signed(value, measure.show) },
  { title: `Relative${unit}`, value: (item) => difference(measure.of(item)) / (measure.of(item)?.[0] ?? 1), show: (_, item) => verdict(item, measure) },
];

/** @param {Measure} measure @returns {Column<StepChange>} */
const stepColumn = (measure) => ({
  title: "Step",
  value: stepName,
  show: (name, step) => link("map", { measure: measure.key, ...CHANGE_POINTER.patch(linkId(step)) }, name),
});

/** @type {Column<Figures>} */
const WAITING_IN_ALL = {
  title: "Waiting in all",
  value: (step) => difference(BY_WAIT.of(step)) * step.counts[1],
  show: (value) => signed(value, duration),
};

/**
 * @template {Figures} Item
 * @param {string} title @param {Item[]} items @param {Measure} measure @param {Column<Item>[]} columns @param {string} [remark]
 */
function changed(title, items, measure, columns, remark) {
  const rows = descending(items.filter((item) => measure.weight(item) > 0), measure.weight);
  return rows.length ? card(title, table(title, columns, rows, 12), remark !== undefined && note(remark)) : card(title, note("None."));
}

/** @param {HTMLElement} root */
function draw(root) {
  const { added, removed, common, cases, steps, activities, timed } = changes();
  const frequencies = [...COUNTS, ...comparison(PER_CASE, ", per case")];
  const remark = "Ranked by the change per case, so that more cases alone change nothing.";
  root.append(
    heading("Changes", "Two events are the same if case, activity, start, end and resource are. Click a step to see it on the map."),
    tiles(
      ["Events added", count(added), `${percent(added, added + common)} of the new log`],
      ["Events removed", count(removed), `${percent(removed, removed + common)} of the old log`],
      ["Events in both", count(common)],
      ["Cases", count(cases[1]), `${count(cases[0])} before${cases[0] === cases[1] ? "" : `: ${signed(difference(cases) / cases[0], (share) => percent(share))}`}`]),
    stack(
      changed("Steps that became more or less frequent", steps, PER_CASE, [stepColumn(PER_CASE), ...frequencies], remark),
      timed && changed("Steps that became faster or slower", steps, BY_WAIT, [stepColumn(BY_WAIT), ...comparison(BY_WAIT), WAITING_IN_ALL],
        "These are mean waiting times. The last column is the change, times how often the step occurs now."),
      changed("Activities that became more or less frequent", activities, PER_CASE,
        [{ title: "Activity", value: (activity) => activity.name }, ...frequencies], remark),
      omissions()));
}

/** @type {import("page/main.js").View} */
export const view = { id: "changes", title: "Changes", sections: ["changes"], compares: true, draw };
