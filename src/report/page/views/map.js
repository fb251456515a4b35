// The process map: the directly-follows graph, as much of it as the reader wants.
import { FREQUENCY, GREY, TIME } from "page/colours.js";
import { choice, slider } from "page/controls.js";
import { el, facts, fill, note } from "page/dom.js";
import { count, countAndShare, duration, percent, shortCount } from "page/format.js";
import { GraphCanvas, stage } from "page/graph/canvas.js";
import { BY_FREQUENCY, CONTRAST, edgesOf, largestOf, omissions, processDetails, processGraph } from "page/graph/process.js";
import { simplify } from "page/graph/simplify.js";
import { maxOf, sumOf } from "page/lists.js";
import { END, START, activityName, busiestActivities, isStep, linkId, report, sizeOf, stepCount, strongestFirst } from "page/report.js";

/** @import {Step, Totals, Variant} from "page/report.js" */
/** @import {GraphEdge} from "page/graph/scene.js" */
/** @import {Measure} from "page/graph/process.js" */

/** A process opens whole up to the first number of activities, and a larger one on the second. */
const WHOLE_ACTIVITIES = 28;
const FIRST_ACTIVITIES = 20;
const MOST_ACTIVITIES = 200;
const MOST_OPTIONAL_PATHS = 400;

const hasWork = report.activities.rows.some((activity) => activity.work > 0);

/** @param {string} name @param {(step: Step) => number} ofStep @param {(activity: Totals) => number} work @returns {Measure} */
const byTime = (name, ofStep, work) => ({
  name,
  scheme: TIME,
  ofNode: (activity) => (hasWork ? work(activity) : undefined),
  ofLink: (link) => (isStep(link) ? ofStep(link) : undefined),
  show: duration,
});

/** @param {Totals} activity */
const meanWork = (activity) => activity.work / activity.events;
const BY_TOTAL_TIME = byTime("Total waiting time", (step) => step.total, (activity) => activity.work);

/** @type {Measure[]} */
const MEASURES = [
  BY_FREQUENCY,
  { name: "Cases", scheme: FREQUENCY, ofNode: (node) => node.cases, ofLink: (link) => (isStep(link) ? link.cases : link.count), show: shortCount },
  ...(report.timed ? [
    BY_TOTAL_TIME,
    byTime("Mean waiting time", (step) => step.total / step.count, meanWork),
    byTime("Median waiting time", (step) => step.median, meanWork),
  ] : []),
];

/** The ids of the nodes and edges that a variant walks. @param {Variant} variant */
function walkOf({ activities, length }) {
  const walk = [START, ...activities, ...(length === activities.length ? [END] : [])];
  return new Set([...walk.map(String), ...walk.slice(1).map((target, i) => linkId({ source: walk[i], target }))]);
}

/** @param {GraphEdge} edge @returns {GraphEdge} */
const asDetour = (edge) => ({ ...edge, id: `${edge.id}_detour`, label: "⋯", width: 1.4, colour: GREY, dashed: true });

/** As many more paths as stand out, and no more than the eye can follow. @param {number} activityCount */
function firstPathCount(activityCount) {
  const { needed, optional } = simplify(busiestActivities.slice(0, activityCount).map((activity) => activity.id));
  const heaviest = maxOf([...needed, ...optional].filter(isStep), (step) => step.count);
  const strong = optional.filter((link) => link.count >= heaviest / 10);
  return optional.length <= 8 ? optional.length : Math.min(strong.length, 8);
}

/** @param {Measure} measure @param {number} largest @param {boolean} hasDetours */
function legend(measure, largest, hasDetours) {
  const stops = [0, 0.25, 0.5, 0.75, 1].map((share) => measure.scheme.edge(share ** CONTRAST));
  const work = measure === BY_TOTAL_TIME ? "total" : "mean";
  return [
    el("div", { class: "legend" }, "0", el("span", { style: `background: linear-gradient(90deg, ${stops})` }), measure.show(largest)),
    measure.scheme === TIME && hasWork && note(`Activities show their ${work} work time.`),
    hasDetours && note("A dashed path marked ⋯ leads through hidden activities."),
  ];
}

/** @param {Variant} variant */
const variantDetails = (variant) => [
  el("h3", {}, `Variant ${variant.rank}`),
  facts(
    ["Cases", countAndShare(variant.cases, report.cases)],
    ["Events per case", count(variant.length)],
    report.timed && ["Mean duration", duration(variant.total / variant.cases)]),
  variant.length > variant.activities.length && note(`Only its first ${variant.activities.length} events are lit.`),
  el("p", { class: "links" },
    variant.rank > 1 && el("a", { href: `#map?variant=${variant.rank - 1}` }, "Previous"),
    variant.rank < report.variants.rows.length && el("a", { href: `#map?variant=${variant.rank + 1}` }, "Next"),
    el("a", { href: "#map" }, "Show the whole map")),
  el("ol", { class: "walk" }, ...variant.activities.map((id) => el("li", {}, activityName(id)))),
  note("The figures on the map are those of all cases."),
];

class ProcessMap {
  /** @type {Variant | undefined} */
  variant;
  /** @type {Set<string>} the ids that are drawn whatever the sliders say */
  pinned = new Set();
  status = el("div", { class: "status", role: "status" });
  details = el("div", { class: "details", "aria-live": "polite" });
  canvas = new GraphCanvas({
    label: "Process map",
    findable: busiestActivities.map(({ id, name }) => ({ id: String(id), name })),
    onChoose: (id) => this.describe(id),
    reveal: (id) => this.pin([id, ...id.split("_")]),
  });

  /** @param {HTMLElement} root */
  constructor(root) {
    const first = busiestActivities.length <= WHOLE_ACTIVITIES ? busiestActivities.length : FIRST_ACTIVITIES;
    const most = Math.min(busiestActivities.length, MOST_ACTIVITIES);
    this.measure = choice("Show", MEASURES, () => this.canvas.keepingSight(() => this.draw()));
    this.activities = slider("Activities", { min: 1, max: most, value: first }, () => this.pin([]));
    this.paths = slider("Paths", { min: 0, max: MOST_OPTIONAL_PATHS, value: firstPathCount(first) }, () => this.pin([]));
    const controls = [this.activities.element, this.paths.element, this.measure.element];
    root.append(stage(this.canvas, el("h2", {}, "Process map"), ...controls, this.status, this.details));
  }

  /** @param {URLSearchParams} parameters */
  enter(parameters) {
    const variant = report.variants.rows[Number(parameters.get("variant")) - 1];
    const step = parameters.get("step");
    if (variant !== this.variant || step || !this.status.hasChildNodes()) {
      this.variant = variant;
      this.canvas.highlight = variant && walkOf(variant);
      this.canvas.chosen = undefined;
      if (step && report.timed) this.measure.set(BY_TOTAL_TIME);
      this.pin(step ? [step, ...step.split("_")] : []);
    }
    const sought = step ?? parameters.get("activity");
    if (sought) this.canvas.goTo(sought);
  }

  /** @param {string[]} ids */
  pin(ids) {
    this.pinned = new Set([...ids, ...(this.canvas.highlight ?? [])]);
    this.draw();
  }

  draw() {
    const shown = busiestActivities.filter(({ id }, rank) => rank < this.activities.value() || this.pinned.has(String(id)));
    const { needed, detours, optional } = simplify(shown.map((activity) => activity.id));
    const chosen = optional.filter((link, rank) => rank < this.paths.value() || this.pinned.has(linkId(link)));
    const links = [...needed, ...chosen].sort(strongestFirst);
    const measure = this.measure.value();
    const graph = processGraph(shown, links, measure);
    const drawn = new Set(graph.edges.map((edge) => edge.id));
    const detourEdges = edgesOf(detours, measure).filter((edge) => !drawn.has(edge.id)).map(asDetour);
    this.canvas.show({ nodes: graph.nodes, edges: [...graph.edges, ...detourEdges] });

    this.activities.describe(`${count(shown.length)} of ${count(sizeOf(report.activities))}`);
    this.paths.describe(`${count(links.length)} of ${count(needed.length + optional.length)}`, Math.min(optional.length, MOST_OPTIONAL_PATHS));
    const events = percent(sumOf(shown, (activity) => activity.events), report.events);
    const steps = percent(sumOf(links.filter(isStep), (step) => step.count), stepCount);
    fill(this.status, ...legend(measure, largestOf(shown, links, measure), detourEdges.length > 0),
      note(`The map shows ${events} of all events`, stepCount > 0 ? ` and ${steps} of all steps.` : "."), omissions());
  }

  /** @param {string | undefined} id */
  describe(id) {
    if (id) fill(this.details, ...processDetails(id, this.canvas));
    else if (this.variant) fill(this.details, ...variantDetails(this.variant));
    else fill(this.details, note("Click an activity or a path for its figures. Drag to move, and scroll to zoom."));
  }
}

/** @type {import("page/main.js").View} */
export const view = {
  id: "map",
  title: "Process map",
  opens: true,
  draw(root) {
    const map = new ProcessMap(root);
    return (parameters) => map.enter(parameters);
  },
};
