// The most frequent ways through the process.
import { BLUE, RULE, category, textOn } from "page/colours.js";
import { choice } from "page/controls.js";
import { card, el, heading, note, tiles } from "page/dom.js";
import { count, counted, duration, percent, shorten } from "page/format.js";
import { sumOf } from "page/lists.js";
import { activityName, report, sizeOf } from "page/report.js";
import { table } from "page/table.js";

/** @import {Variant} from "page/report.js" */

const variants = report.variants.rows;

const FIRST_ROWS = 20;
/** Rows of full names that are longer than this, in characters, are hard to compare. */
const LONG_ROW = 130;

/** The activities in the order in which the reader meets them. */
const met = [...new Set(variants.flatMap((variant) => variant.activities))];
const colours = new Map(met.map((id, index) => [id, category(index)]));

/** "Create Purchase Order" is CPO, and the next with those initials is CPO2. */
function initials() {
  const taken = new Set();
  return new Map(met.map((id) => {
    const all = activityName(id).match(/[\p{L}\p{N}]+/gu) ?? ["?"];
    const words = all.filter((word, i) => i === 0 || !/^\p{Ll}{1,3}$/u.test(word));
    const letters = words.length > 1 ? words.map((word) => [...word][0].toUpperCase()) : [...words[0]];
    const stem = letters.slice(0, 3).join("");
    let code = stem;
    for (let serial = 2; taken.has(code); serial++) code = stem + serial;
    taken.add(code);
    return [id, code];
  }));
}

const codes = initials();

/** It holds the name and the initials, and the style sheet shows one of them. @param {number} id @param {number} repeats */
function chip(id, repeats) {
  const colour = colours.get(id) ?? RULE;
  const name = activityName(id);
  return el("li", { title: name, style: `background: ${colour}; color: ${textOn(colour)}` },
    el("abbr", { "aria-hidden": "true" }, codes.get(id)), el("span", {}, shorten(name, 60)), repeats > 1 && el("b", {}, ` ×${repeats}`));
}

/** @param {Variant} variant */
function trace({ activities, length, rank }) {
  const firsts = [...activities.keys()].filter((i) => activities[i] !== activities[i - 1]);
  const chips = firsts.map((first, i) => chip(activities[first], (firsts[i + 1] ?? activities.length) - first));
  const rest = length > activities.length && el("li", {}, `and ${count(length - activities.length)} more`);
  return el("a", { href: `#map?variant=${rank}`, class: "trace" }, el("ol", { class: "steps" }, ...chips, rest));
}

/** Switches `root` between full names and initials, and explains the initials. @param {HTMLElement} root */
function naming(root) {
  const first = variants.slice(0, FIRST_ROWS);
  const styles = [{ name: "Full names", style: "names" }, { name: "Initials", style: "initials" }];
  const apply = () => (root.dataset.steps = control.value().style);
  const control = choice("Steps as", styles, apply);
  const length = sumOf(first, (variant) => sumOf(variant.activities, (id) => activityName(id).length + 4)) / first.length;
  control.set(styles[length > LONG_ROW ? 1 : 0]);
  apply();
  const explained = new Set(first.flatMap((variant) => variant.activities));
  const key = el("ul", { class: "key" }, ...[...explained].slice(0, 36).map((id) =>
    el("li", {}, el("ol", { class: "steps", "aria-hidden": "true" }, chip(id, 1)), shorten(activityName(id), 60))));
  return [control.element, key];
}

/** @param {HTMLElement} root */
function draw(root) {
  const share = (/** @type {number} */ top) => percent(sumOf(variants.slice(0, top), (variant) => variant.cases), report.cases);
  const [control, key] = naming(root);
  const rows = table("Variants", [
    { title: "Rank", value: (variant) => variant.rank },
    { title: "Share of cases", value: (variant) => variant.cases, show: (cases) => percent(cases, report.cases), bar: BLUE },
    { title: "Cases", value: (variant) => variant.cases },
    report.timed && { title: "Mean duration", value: (variant) => variant.total / variant.cases, show: duration },
    { title: "Activities", value: (variant) => String(variant.length).padStart(20), show: (_, variant) => trace(variant) },
  ], variants, FIRST_ROWS);
  const omitted = report.variants.omitted > 0 &&
    note(`This page has the ${count(variants.length)} most frequent, with ${share(Infinity)} of all cases, and leaves out ${counted(report.variants.omitted, "variant")}.`);
  root.append(
    heading("Variants", "Cases with the same activities in the same order are one variant. Click one to light its way on the map."),
    tiles(
      ["Variants", count(sizeOf(report.variants)), `among ${counted(report.cases, "case")}`],
      ["The most frequent", share(1), "of all cases"],
      variants.length > 5 && ["The top 5", share(5), "of all cases"],
      variants.length > 20 && ["The top 20", share(20), "of all cases"]),
    card("The most frequent variants", control, key, rows, omitted));
}

/** @type {import("page/main.js").View} */
export const view = { id: "variants", title: "Variants", offered: variants.length > 0, draw };
