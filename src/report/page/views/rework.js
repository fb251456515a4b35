// The activities that cases go through more than once.
import { answer } from "page/answer.js";
import { barChart } from "page/charts.js";
import { VERMILION } from "page/colours.js";
import { card, heading, note } from "page/dom.js";
import { counted, duration, percent } from "page/format.js";
import { descending } from "page/lists.js";
import { report } from "page/report.js";
import { link } from "page/state.js";
import { table } from "page/table.js";

/** @import {Totals} from "page/report.js" */

const BARS = 12;

/** @param {Totals} activity */
const repeatsOf = (activity) => activity.events - activity.cases;

/** @param {Totals[]} repeated */
function listOf(repeated) {
  const loops = new Map(report.steps.rows.filter((step) => step.source === step.target).map((step) => [step.source, step.count]));
  return table("Repeated activities", [
    { title: "Activity", value: (activity) => activity.name, show: (name) => link("map", { activity: name }, name) },
    { title: "Cases that repeat it", value: (activity) => activity.repeatCases, bar: VERMILION },
    { title: "Of its cases", value: (activity) => activity.repeatCases / activity.cases, show: (share) => percent(share) },
    { title: "Repeats", value: repeatsOf },
    !report.steps.omitted && { title: "Right after itself", value: (activity) => loops.get(activity.id) ?? 0 },
    repeated.some((activity) => activity.work > 0) &&
      { title: "Work in repeats, about", value: (activity) => (repeatsOf(activity) * activity.work) / activity.events, show: duration },
  ], repeated);
}

/** @param {HTMLElement} root */
function draw(root) {
  const repeated = descending(report.activities.rows.filter((activity) => activity.repeatCases > 0), (activity) => activity.repeatCases);
  const first = repeated.slice(0, BARS);
  root.append(
    heading("Rework", "An activity that a case has more than once. Some are meant to recur, such as one for each item of an order."),
    answer(report.sections.rework.says),
    card("Cases that repeat an activity", barChart("Cases that repeat an activity", first.map((activity) => activity.name),
      [{ name: "Cases", values: first.map((activity) => activity.repeatCases), colour: VERMILION }])),
    card("Repeated activities", listOf(repeated),
      note("A repeat is any event of an activity after its first in a case. Their work is estimated from the activity's mean. ",
        report.activities.omitted > 0 && `This page leaves out ${counted(report.activities.omitted, "rare activity", "rare activities")}.`)));
}

/** @type {import("page/main.js").View} */
export const view = { id: "rework", title: "Rework", obstacle: () => !report.sections.rework && "No case has an activity twice.", draw };
