// Who did both activities of --same-resource in one case.
import { answer } from "page/answer.js";
import { barChart } from "page/charts.js";
import { VERMILION } from "page/colours.js";
import { card, columns, heading, note, stack } from "page/dom.js";
import { counted, percent } from "page/format.js";
import { report } from "page/report.js";
import { table } from "page/table.js";

/** @typedef {{source: string, target: string, says: string[], rows: [name: string, cases: number][], count: number}} Pair */

const BARS = 12;

/** @param {Pair} pair */
function cards({ source, target, rows, count }) {
  const [title, first] = [`${source} and ${target}`, rows.slice(0, BARS)];
  return columns(
    card(title, barChart(`Cases by resource, ${title}`, first.map(([name]) => name), [{ name: "Cases", values: first.map(([, cases]) => cases), colour: VERMILION }])),
    card("Who did both", table(`Who did ${title}`, [
      { title: "Resource", value: ([name]) => name },
      { title: "Cases", value: ([, cases]) => cases },
      { title: "Share", value: ([, cases]) => cases, show: (cases) => percent(cases, report.cases) },
    ], rows, BARS), count > rows.length && note(`This page leaves out ${counted(count - rows.length, "resource")}. tables/same-resource.csv has them all.`)));
}

/** @param {HTMLElement} root */
function draw(root) {
  /** @type {Pair[]} */
  const pairs = report.sections.sameResource;
  root.append(
    heading("Four eyes", "Cases in which one resource did both activities. A shared or technical account counts as one resource."),
    ...pairs.map((pair) => stack(answer(pair.says), pair.rows.length > 0 && cards(pair))));
}

/** @type {import("page/live/questions.js").Asks} */
const asks = {
  entries: [{ option: "same-resource", labels: ["Activity", "And also"] }],
  selects: true,
  tables: () => ["same-resource"],
  prompt: "Who did two things in one case that two people should have done? Name the two above, which keeps the cases where that happened.",
};

/** @type {import("page/main.js").View} */
export const view = { id: "four-eyes", title: "Four eyes", sections: ["sameResource"], opens: true, asks, draw };
