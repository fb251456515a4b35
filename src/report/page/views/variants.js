// The most frequent ways through the process.
import { BLUE, RULE, category, textOn } from "page/colours.js";
import { choice } from "page/controls.js";
import { card, el, fill, heading, note, tiles } from "page/dom.js";
import { count, counted, duration, percent } from "page/format.js";
import { sumOf } from "page/lists.js";
import { keepOrDropColumn, withVariant } from "page/live/drill.js";
import { shortener } from "page/names.js";
import { activityName, derived, report, sizeOf } from "page/report.js";
import { follow, link } from "page/state.js";
import { table } from "page/table.js";

/** @import {Variant} from "page/report.js" */

const FIRST_ROWS = 20;
/** Rows of full names that are longer than this, in characters, are hard to compare. */
const LONG_ROW = 130;
const STYLES = [{ key: "names", name: "Full names" }, { key: "initials", name: "Initials" }];

/** The activities in the order in which the reader meets them. @param {Variant[]} variants */
const activitiesOf = (variants) => [...new Set(variants.flatMap((variant) => variant.activities))];

/** "Create Purchase Order" is CPO, and the next with those initials is CPO2. @param {number[]} met */
function initials(met) {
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

const looks = derived(() => {
  const met = activitiesOf(report.variants.rows);
  return { colours: new Map(met.map((id, index) => [id, category(index)])), codes: initials(met), shorten: shortener(met.map(activityName), 60) };
});

/** It holds the name and the initials, and the style sheet shows one of them. @param {number} id @param {number} repeats */
function chip(id, repeats) {
  const { colours, codes, shorten } = looks();
  const colour = colours.get(id) ?? RULE;
  const name = activityName(id);
  return el("li", { title: name, style: `background: ${colour}; color: ${textOn(colour)}` },
    el("abbr", { "aria-hidden": "true" }, codes.get(id)), el("span", {}, shorten(name)), repeats > 1 && el("b", {}, ` ×${repeats}`));
}

/** @param {Variant} variant */
function trace({ activities, length, rank }) {
  const firsts = [...activities.keys()].filter((i) => activities[i] !== activities[i - 1]);
  const chips = firsts.map((first, i) => chip(activities[first], (firsts[i + 1] ?? activities.length) - first));
  const rest = length > activities.length && el("li", {}, `and ${count(length - activities.length)} more`);
  return Object.assign(link("map", { variant: rank }, el("ol", { class: "steps" }, ...chips, rest)), { className: "trace" });
}

/** Switches `root` between full names and initials. @param {HTMLElement} root */
function naming(root) {
  const first = report.variants.rows.slice(0, FIRST_ROWS);
  const length = sumOf(first, (variant) => sumOf(variant.activities, (id) => activityName(id).length + 4)) / first.length;
  const control = choice("Steps as", "steps", STYLES, STYLES[length > LONG_ROW ? 1 : 0]);
  return follow(control.element, () => (root.dataset.steps = control.value().key));
}

/** Explains the initials in these variants. @param {Variant[]} variants */
const keyEntries = (variants) =>
  activitiesOf(variants).map((id) => el("li", {}, el("ol", { class: "steps", "aria-hidden": "true" }, chip(id, 1)), looks().shorten(activityName(id))));

/** @param {HTMLElement} root */
function draw(root) {
  const variants = report.variants.rows;
  const share = (/** @type {number} */ top) => percent(sumOf(variants.slice(0, top), (variant) => variant.cases), report.cases);
  const key = el("ul", { class: "key" });
  const rows = table("Variants", [
    { title: "Rank", value: (variant) => variant.rank },
    { title: "Share of cases", value: (variant) => variant.cases, show: (cases) => percent(cases, report.cases), bar: BLUE },
    { title: "Cases", value: (variant) => variant.cases },
    report.timed && { title: "Mean duration", value: (variant) => variant.total / variant.cases, show: duration },
    keepOrDropColumn(withVariant),
    { title: "Activities", value: (variant) => String(variant.length).padStart(20), show: (_, variant) => trace(variant) },
  ], variants, FIRST_ROWS, (shown) => fill(key, ...keyEntries(shown)));
  const omitted = report.variants.omitted > 0 &&
    note(`This page has the ${count(variants.length)} most frequent, with ${share(Infinity)} of all cases, and leaves out ${counted(report.variants.omitted, "variant")}.`);
  root.append(
    heading("Variants", "Cases with the same activities in the same order are one variant. Click one to light its way on the map."),
    tiles(
      ["Variants", count(sizeOf(report.variants)), `among ${counted(report.cases, "case")}`],
      ["The most frequent", share(1), "of all cases"],
      variants.length > 5 && ["The top 5", share(5), "of all cases"],
      variants.length > 20 && ["The top 20", share(20), "of all cases"]),
    card("The most frequent variants", naming(root), key, rows, omitted));
}

const obstacle = () => !report.variants.rows.length && "This run listed no variants. Raise --variants.";

/** @type {import("page/main.js").View} */
export const view = { id: "variants", title: "Variants", parts: () => ["variants"], obstacle, draw };
