// How well the cases keep to the model of `check`, and where they leave it.
import { BLUE, ORANGE, TIME } from "page/colours.js";
import { card, el, facts, fill, heading, note, tiles } from "page/dom.js";
import { count, counted, percent, shortCount, shorten } from "page/format.js";
import { GraphCanvas, stage } from "page/graph/canvas.js";
import { LEGEND, graphOf, meaningOf, tasksOf, titleOf, tooLarge } from "page/graph/diagram.js";
import { descending, maxOf } from "page/lists.js";
import { report } from "page/report.js";
import { table } from "page/table.js";

/** @import {Diagram} from "page/graph/diagram.js" */
/** @import {Table} from "page/report.js" */

/**
 * @typedef {{matched: number, skipped: number, inserted: number}} Steps
 * @typedef {{rank: number, cases: number, cost: number, length: number, moves: [keyof Steps, string][]}} Alignment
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
 * @property {Steps[]} uses for each element; `inserted` counts the events inserted right after it
 * @property {Table<Steps & {name: string}>} activities
 * @property {Table<Alignment>} variants
 */

/** @type {Conformance} */
const result = report.sections.conformance;

const SIGNS = { matched: "", skipped: "− ", inserted: "+ " };

/** @param {Steps} steps */
const deviationsOf = (steps) => steps.skipped + steps.inserted;

/** @param {number | null} value */
const measure = (value) => (value === null ? "unknown" : percent(value));

const figures = () =>
  tiles(
    ["Fitting cases", percent(result.fitting, report.cases), `${count(result.fitting)} of ${count(report.cases)}`],
    ["Alignment fitness", measure(result.fitness), `${counted(result.cost, "step")} skipped or inserted`],
    ["Token fitness", measure(result.tokenFitness), "by token replay"],
    ["Precision", measure(result.precision), result.precision === null ? "raise --max-states" : "of the allowed next steps occur"],
    result.unaligned > 0 && ["Cases not aligned", count(result.unaligned), "left out below; raise --max-states"]);

/** @param {string | undefined} id */
function detailsOf(id) {
  const [element, use] = [result.diagram.elements[Number(id)], result.uses[Number(id)]];
  if (!element) {
    return [note("− counts the times that cases skip an activity, and + the events that they insert right after it. " +
      `Darker is more. ${LEGEND}`)];
  }
  const isTask = element.kind === "task";
  return [
    el("h3", {}, titleOf(element)),
    meaningOf(element),
    facts(
      isTask && ["Done as modelled", count(use.matched)],
      isTask && ["Skipped", count(use.skipped)],
      (isTask || element.kind === "start") && ["Events inserted after it", count(use.inserted)]),
  ];
}

/** @param {HTMLElement} root */
function drawModel(root) {
  const details = el("div", { class: "details", "aria-live": "polite" });
  const canvas = new GraphCanvas({
    label: "Deviations on the model",
    findable: tasksOf(result.diagram),
    onChoose: (id) => fill(details, ...detailsOf(id)),
  });
  const most = maxOf(result.uses, deviationsOf);
  const graph = graphOf(result.diagram, (element, index) => {
    const use = result.uses[index];
    const figure = [use.skipped && `−${shortCount(use.skipped)}`, use.inserted && `+${shortCount(use.inserted)}`].filter(Boolean).join("  ");
    return figure && element.kind === "task" ? { figure, fill: TIME.node(0.15 + (0.85 * deviationsOf(use)) / most) } : {};
  });
  root.append(stage(canvas, el("h2", {}, "Where cases deviate"), facts(["Inserted at the start", count(result.uses[0].inserted)]), details));
  canvas.show(graph);
}

const activityCard = () =>
  card("Deviations by activity",
    table("Deviations", [
      { title: "Activity", value: (row) => row.name },
      { title: "Skipped", value: (row) => row.skipped, bar: BLUE },
      { title: "Inserted", value: (row) => row.inserted, bar: ORANGE },
      { title: "Done as modelled", value: (row) => row.matched },
    ], descending(result.activities.rows, deviationsOf), 15),
    result.activities.omitted > 0 && note(`tables/deviations.csv has ${count(result.activities.omitted)} more.`));

/** @param {Alignment} alignment */
function trace({ moves, length }) {
  const chips = moves.map(([kind, name]) => el("li", { class: kind, title: `${name}: ${kind}` }, SIGNS[kind] + shorten(name, 34)));
  return el("div", { class: "trace" }, el("ol", { class: "steps" }, ...chips, length > moves.length && el("li", {}, `and ${count(length - moves.length)} more`)));
}

const variantCard = () =>
  card("The most frequent deviating variants",
    note("− is a step of the model that the cases skip, and + an event that they insert."),
    table("Deviating variants", [
      { title: "Rank", value: (variant) => variant.rank },
      { title: "Cases", value: (variant) => variant.cases, bar: BLUE },
      { title: "Deviations", value: (variant) => variant.cost },
      { title: "Alignment", value: (variant) => String(variant.length).padStart(20), show: (_, variant) => trace(variant) },
    ], result.variants.rows, 10),
    result.variants.omitted > 0 && note(`tables/alignments.csv has ${count(result.variants.omitted)} more.`));

/** @param {HTMLElement} root */
function draw(root) {
  root.append(
    heading(`Conformance with ${result.model}`, "Each case is aligned with the nearest complete run of the model."),
    figures());
  if (result.diagram.elements.length) drawModel(root);
  else root.append(tooLarge(result.diagram));
  if (result.cost) root.append(activityCard(), variantCard());
}

/** @type {import("page/main.js").View} */
export const view = { id: "conformance", title: "Conformance", section: "conformance", opens: true, draw };
