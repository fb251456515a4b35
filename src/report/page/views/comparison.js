// The steps of two groups of cases, on one map and side by side.
import { answer } from "page/answer.js";
import { CHANGE_POINTER, PER_CASE, changes, difference, omissions, stepName } from "page/changes.js";
import { card, heading } from "page/dom.js";
import { duration, fraction, signed } from "page/format.js";
import { descending } from "page/lists.js";
import { linkId, report } from "page/report.js";
import { link } from "page/state.js";
import { table } from "page/table.js";
import { changeMap } from "page/views/change-map.js";

/** @import {StepChange} from "page/changes.js" */
/** @import {Column} from "page/table.js" */

/** @param {string[]} names @returns {(Column<StepChange> | false)[]} */
const columnsOf = (names) => [
  { title: "Step", value: stepName, show: (name, step) => link("comparison", { at: "map", ...CHANGE_POINTER.patch(linkId(step)) }, name) },
  ...names.map((name, side) => ({ title: `Per case: ${name}`, value: (/** @type {StepChange} */ step) => PER_CASE.of(step)?.[side] ?? 0, show: fraction })),
  { title: "Difference", value: (step) => difference(PER_CASE.of(step)), show: (value) => signed(value, fraction) },
  ...names.map((name, side) => changes().timed &&
    { title: `Mean waiting: ${name}`, value: (/** @type {StepChange} */ step) => step.waits?.[side] ?? -1, show: (/** @type {number} */ seconds) => (seconds < 0 ? "" : duration(seconds)) }),
];

/** @param {HTMLElement} root */
function draw(root) {
  const { column, says } = report.sections.comparison;
  const names = changes().names.map((name) => name || "(empty)");
  const map = changeMap("Both groups", [PER_CASE]);
  map.element.dataset.anchor = "map";
  root.append(
    heading(`${column}: ${names[1]} against ${names[0]}`, "Figures are per case, so that the sizes of the groups do not count."),
    answer(says),
    map.element,
    card("Steps", table("Steps of both groups", columnsOf(names), descending(changes().steps, PER_CASE.weight)), omissions()));
  return map.update;
}

/** @type {import("page/live/questions.js").Asks} */
const asks = {
  entries: [
    { option: "by", labels: ["Column"] },
    { option: "bands", labels: ["Bands of numbers"], example: "5000,25000", optional: true },
    { option: "compare", labels: ["First group", "Second group"] },
  ],
  tables: () => ["comparison"],
  prompt: "How does the process of one group differ from that of another? Choose a column and two of its values above.",
};

/** @type {import("page/main.js").View} */
export const view = { id: "comparison", title: "Comparison", sections: ["comparison"], opens: true, asks, draw };
