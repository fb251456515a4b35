// The steps in which cases wait longest, in sum.
import { VERMILION } from "page/colours.js";
import { card, heading, note, tiles } from "page/dom.js";
import { duration, percent } from "page/format.js";
import { PROCESS_POINTER, omissions } from "page/graph/process.js";
import { descending, sumOf } from "page/lists.js";
import { keepOrDropColumn, withPath } from "page/live/drill.js";
import { linkId, report, stepName } from "page/report.js";
import { link } from "page/state.js";
import { table } from "page/table.js";

/** @import {Step} from "page/report.js" */

/** @param {Step[]} steps */
const ranking = (steps) =>
  table("Steps by waiting time", [
    { title: "Step", value: stepName, show: (name, step) => link("map", { measure: "total", ...PROCESS_POINTER.patch(linkId(step)) }, name) },
    { title: "Total waiting", value: (step) => step.total, show: duration, bar: VERMILION },
    { title: "Share", value: (step) => step.total, show: (total) => percent(total, report.waiting) },
    { title: "Times", value: (step) => step.count },
    { title: "Mean", value: (step) => step.total / step.count, show: duration },
    { title: "Median", value: (step) => step.median, show: duration },
    { title: "95th pct.", value: (step) => step.p95, show: duration },
    { title: "Longest", value: (step) => step.max, show: duration },
    keepOrDropColumn(withPath),
  ], steps);

/** @param {HTMLElement} root */
function draw(root) {
  const steps = descending(report.steps.rows, (step) => step.total);
  const slowest = sumOf(steps.slice(0, 3), (step) => step.total);
  root.append(
    heading("Bottlenecks", "A case waits from the end of one event to the start of its next. Click a step to see it on the map."),
    tiles(
      ["Waiting per case", duration(report.waiting / report.cases), "on average"],
      ["Waiting in all", duration(report.waiting), "summed over all cases"],
      steps.length > 3 && ["In the top three steps", percent(slowest, report.waiting), "of all waiting"]),
    card("Steps by waiting time", ranking(steps), note("Medians and percentiles are within 1%."), omissions()));
}

function obstacle() {
  if (!report.timed) return "The log was read without times, so nothing is known of waiting. Name its column of times with --time.";
  return !report.steps.rows.length && "No case has two events, so none waits between them.";
}

/** @type {import("page/main.js").View} */
export const view = { id: "bottlenecks", title: "Bottlenecks", obstacle, draw };
