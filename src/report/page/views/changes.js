// Two snapshots side by side: their events, and the steps that became more or less frequent, faster or slower.
import { BY_COUNT, BY_WAIT, changes, difference, omissions, signed, stepName, verdict } from "page/changes.js";
import { card, el, heading, note, stack, tiles } from "page/dom.js";
import { count, duration, percent } from "page/format.js";
import { descending } from "page/lists.js";
import { linkId } from "page/report.js";
import { table } from "page/table.js";

/** @import {Figures, Measure, StepChange} from "page/changes.js" */
/** @import {Column} from "page/table.js" */

/** @param {Measure} measure @returns {Column<Figures>[]} */
const comparison = (measure) => [
  { title: "Before", value: (item) => measure.of(item)?.[0] ?? 0, show: measure.show },
  { title: "Now", value: (item) => measure.of(item)?.[1] ?? 0, show: measure.show },
  { title: "Change", value: (item) => difference(measure.of(item)), show: (value) => signed(value, measure.show) },
  { title: "Relative", value: (item) => difference(measure.of(item)) / (measure.of(item)?.[0] ?? 1), show: (_, item) => verdict(item, measure) },
];

/** @param {Measure} measure @returns {Column<StepChange>} */
const stepColumn = (measure) => ({
  title: "Step",
  value: stepName,
  show: (name, step) => el("a", { href: `#map?step=${linkId(step)}${measure === BY_WAIT ? "&waiting" : ""}` }, name),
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
  const { added, removed, common, cases, steps, activities } = changes;
  root.append(
    heading("Changes", "Two events are the same if case, activity, start, end and resource are. Click a step to see it on the map."),
    tiles(
      ["Events added", count(added), `${percent(added, added + common)} of the new log`],
      ["Events removed", count(removed), `${percent(removed, removed + common)} of the old log`],
      ["Events in both", count(common)],
      ["Cases", count(cases[1]), `${count(cases[0])} before`]),
    stack(
      changed("Steps that became more or less frequent", steps, BY_COUNT, [stepColumn(BY_COUNT), ...comparison(BY_COUNT)]),
      changes.timed && changed("Steps that became faster or slower", steps, BY_WAIT, [stepColumn(BY_WAIT), ...comparison(BY_WAIT), WAITING_IN_ALL],
        "These are mean waiting times. The last column is the change, times how often the step occurs now."),
      changed("Activities that became more or less frequent", activities, BY_COUNT,
        [{ title: "Activity", value: (activity) => activity.name }, ...comparison(BY_COUNT)]),
      omissions()));
}

/** @type {import("page/main.js").View} */
export const view = { id: "changes", title: "Changes", section: "changes", compares: true, draw };
