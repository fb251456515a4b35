// How well the cases keep to the model of `check`, and where they leave it.
import { BLUE, ORANGE } from "page/colours.js";
import { card, el, heading, note, tiles } from "page/dom.js";
import { count, counted, percent } from "page/format.js";
import { diagramOf } from "page/graph/drawing.js";
import { descending } from "page/lists.js";
import { keepOrDropColumn, withTrace } from "page/live/drill.js";
import { shortener } from "page/names.js";
import { report } from "page/report.js";
import { table } from "page/table.js";
import { drawDeviations } from "page/views/deviations.js";
import { fitnessCards } from "page/views/fitness.js";

/** @import {Diagram} from "page/graph/diagram.js" */
/** @import {Drawing} from "page/graph/drawing.js" */
/** @import {Table} from "page/report.js" */

/**
 * @typedef {{matched: number, skipped: number, inserted: number}} Steps
 * @typedef {{rank: number, cases: number, cost: number, length: number, moves: [keyof Steps, string][]}} Alignment
 * @typedef {{after: number, name: string, count: number}} Insertion of the activity `name`, right after that element
 *
 * @typedef {object} Conformance measures are null where searches gave up
 * @property {string} model
 * @property {number} fitting
 * @property {number} unaligned
 * @property {number} cost
 * @property {number | null} fitness
 * @property {number} tokenFitness
 * @property {number | null} precision
 * @property {Diagram} diagram
 * @property {Drawing} [drawing] that of a BPMN file, from which the diagram is then made
 * @property {Steps[]} uses for each element; `inserted` counts the events inserted right after it
 * @property {Insertion[]} insertions the most frequent
 * @property {Table<Steps & {name: string}>} activities
 * @property {Table<Alignment>} variants
 */

/** @param {Steps} steps */
const deviationsOf = (steps) => steps.skipped + steps.inserted;

/** @param {number | null} value */
const measure = (value) => (value === null ? "unknown" : percent(value));

/** Cases that were not aligned are not known to fit or not to. @param {Conformance} result */
function figures(result) {
  const aligned = report.cases - result.unaligned;
  return tiles(
    ["Fitting cases", aligned ? percent(result.fitting, aligned) : "unknown",
      aligned ? `${count(result.fitting)} of ${count(aligned)}${result.unaligned ? " aligned cases" : ""}` : "no case was aligned"],
    result.unaligned > 0 && ["Cases not aligned", count(result.unaligned), "left out of fitting cases and alignments; raise --max-states"],
    ["Alignment fitness", measure(result.fitness), aligned ? `${counted(result.cost, "step")} skipped or inserted` : undefined],
    ["Token fitness", measure(result.tokenFitness), "by token replay"],
    ["Precision", measure(result.precision), result.precision === null ? "raise --max-states" : "of the allowed next steps occur"]);
}

/** @param {Conformance} result */
const activityCard = (result) =>
  card("Deviations by activity",
    table("Deviations", [
      { title: "Activity", value: (row) => row.name },
      { title: "Skipped", value: (row) => row.skipped, bar: BLUE },
      { title: "Inserted", value: (row) => row.inserted, bar: ORANGE },
      { title: "Done as modelled", value: (row) => row.matched },
    ], descending(result.activities.rows, deviationsOf), 15),
    result.activities.omitted > 0 && note(`tables/deviations.csv has ${count(result.activities.omitted)} more.`));

/** @param {Alignment} alignment @param {(name: string) => string} shorten */
function trace({ moves, length }, shorten) {
  const chips = moves.map(([kind, name]) => el("li", { class: kind, title: name }, kind !== "matched" && el("small", {}, `${kind} `), shorten(name)));
  return el("div", { class: "trace" }, el("ol", { class: "steps" }, ...chips, length > moves.length && el("li", {}, `and ${count(length - moves.length)} more`)));
}

/** @param {Alignment} alignment */
const casesOf = ({ moves, length }) => (moves.length === length ? withTrace(moves.flatMap(([kind, name]) => (kind === "skipped" ? [] : name))) : undefined);

/** @param {Conformance} result */
function variantCard({ variants }) {
  const shorten = shortener(variants.rows.flatMap(({ moves }) => moves.map(([, name]) => name)), 34);
  return card("The most frequent deviating variants",
    note("A skipped step is in the model but not in the cases, and an inserted one in the cases but not, at that point, in the model."),
    table("Deviating variants", [
      { title: "Rank", value: (variant) => variant.rank },
      { title: "Cases", value: (variant) => variant.cases, bar: BLUE },
      { title: "Deviations", value: (variant) => variant.cost },
      keepOrDropColumn(casesOf),
      { title: "Alignment", value: (variant) => String(variant.length).padStart(20), show: (_, variant) => trace(variant, shorten) },
    ], variants.rows, 10),
    variants.omitted > 0 && note(`tables/alignments.csv has ${count(variants.omitted)} more.`));
}

/** @param {HTMLElement} root */
function draw(root) {
  const section = report.sections.conformance;
  /** @type {Conformance} */
  const result = section.drawing ? { ...section, diagram: diagramOf(section.drawing) } : section;
  root.append(heading(`Conformance with ${result.model}`, "Each case is aligned with the nearest complete run of the model."), figures(result));
  const update = drawDeviations(root, result);
  if (result.cost) root.append(activityCard(result), variantCard(result));
  root.append(...fitnessCards());
  return update;
}

/** @type {import("page/main.js").View} */
export const view = { id: "conformance", title: "Conformance", sections: ["conformance"], opens: "first", parts: () => ["conformance"], draw };
