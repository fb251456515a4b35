// The most frequent ways through the process.
import { BLUE, category, textOn } from "page/colours.js";
import { card, el, heading, note, tiles } from "page/dom.js";
import { count, counted, duration, percent, shorten } from "page/format.js";
import { sumOf } from "page/lists.js";
import { activityName, report, sizeOf } from "page/report.js";
import { table } from "page/table.js";

/** @import {Variant} from "page/report.js" */

const variants = report.variants.rows;

/** Colours go to activities in the order in which the reader meets them. */
const colourIndex = new Map([...new Set(variants.flatMap((variant) => variant.activities))].map((id, index) => [id, index]));

/** @param {number} id @param {number} repeats */
function chip(id, repeats) {
  const colour = category(colourIndex.get(id) ?? Infinity);
  const name = activityName(id);
  return el("li", { title: name, style: `background: ${colour}; color: ${textOn(colour)}` }, shorten(name, 34), repeats > 1 && el("b", {}, ` ×${repeats}`));
}

/** @param {Variant} variant */
function trace({ activities, length, rank }) {
  const firsts = [...activities.keys()].filter((i) => activities[i] !== activities[i - 1]);
  const chips = firsts.map((first, i) => chip(activities[first], (firsts[i + 1] ?? activities.length) - first));
  const rest = length > activities.length && el("li", {}, `and ${count(length - activities.length)} more`);
  return el("a", { href: `#map?variant=${rank}`, class: "trace", title: `Show variant ${rank} on the map` }, el("ol", {}, ...chips, rest));
}

/** @param {HTMLElement} root */
function draw(root) {
  const share = (/** @type {number} */ top) => percent(sumOf(variants.slice(0, top), (variant) => variant.cases), report.cases);
  const rows = table("Variants", [
    { title: "Rank", value: (variant) => variant.rank },
    { title: "Share of cases", value: (variant) => variant.cases, show: (cases) => percent(cases, report.cases), bar: BLUE },
    { title: "Cases", value: (variant) => variant.cases },
    report.timed && { title: "Mean duration", value: (variant) => variant.total / variant.cases, show: duration },
    { title: "Activities", value: (variant) => String(variant.length).padStart(20), show: (_, variant) => trace(variant) },
  ], variants, 20);
  const omitted = report.variants.omitted > 0 &&
    note(`This page has the ${count(variants.length)} most frequent, with ${share(Infinity)} of all cases, and leaves out ${counted(report.variants.omitted, "variant")}.`);
  root.append(
    heading("Variants", "Cases with the same activities in the same order are one variant. Click one to light its way on the map."),
    tiles(
      ["Variants", count(sizeOf(report.variants)), `among ${counted(report.cases, "case")}`],
      ["The most frequent", share(1), "of all cases"],
      variants.length > 5 && ["The top 5", share(5), "of all cases"],
      variants.length > 20 && ["The top 20", share(20), "of all cases"]),
    card("The most frequent variants", rows, omitted));
}

/** @type {import("page/main.js").View} */
export const view = { id: "variants", title: "Variants", offered: variants.length > 0, draw };
