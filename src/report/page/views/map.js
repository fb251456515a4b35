// The process map: the directly-follows graph, as much of it as the reader wants.
import { FREQUENCY, MUTED, TIME } from "page/colours.js";
import { action, choice, slider } from "page/controls.js";
import { el, facts, note } from "page/dom.js";
import { count, countAndShare, duration, percent, shortCount } from "page/format.js";
import { endsOf } from "page/graph/pointer.js";
import {
  BY_FREQUENCY, PROCESS_POINTER, edgesOf, findableActivities, largestOf, omissions, processDetails, processGraph, scaleOf,
} from "page/graph/process.js";
import { simplify } from "page/graph/simplify.js";
import { Stage } from "page/graph/stage.js";
import { descending, maxOf, sumOf } from "page/lists.js";
import { keepOrDrop, withVariant } from "page/live/drill.js";
import { END, START, activityName, busiestActivities, isStep, linkId, report, sizeOf, stepCount, stepName, strongestFirst } from "page/report.js";
import { link, pointing, state } from "page/state.js";

/** @import {Link, Step, Totals, Variant} from "page/report.js" */
/** @import {Detour} from "page/graph/detours.js" */
/** @import {GraphEdge} from "page/graph/scene.js" */
/** @import {Measure} from "page/graph/process.js" */

/** A process opens whole up to the first number of activities, and a larger one on the second. */
const WHOLE_ACTIVITIES = 28;
const FIRST_ACTIVITIES = 20;
const MOST_ACTIVITIES = 200;
const FIRST_OPTIONAL_PATHS = 8;
const MOST_OPTIONAL_PATHS = 400;

pointing("variant");

const hasWork = () => report.activities.rows.some((activity) => activity.work > 0);

/** @returns {Measure[]} */
function measures() {
  const withWork = hasWork();
  /** @param {string} key @param {string} name @param {(step: Step) => number} ofStep @param {(activity: Totals) => number} work @returns {Measure} */
  const byTime = (key, name, ofStep, work) => ({
    key, name, scheme: TIME, show: duration,
    ofNode: (activity) => (withWork ? work(activity) : undefined),
    ofLink: (path) => (isStep(path) ? ofStep(path) : undefined),
  });
  const meanWork = (/** @type {Totals} */ activity) => activity.work / activity.events;
  return [
    BY_FREQUENCY,
    { ...BY_FREQUENCY, key: "cases", name: "Cases", ofNode: (node) => node.cases, ofLink: (path) => ("cases" in path ? Number(path.cases) : path.count) },
    ...(report.timed ? [
      byTime("total", "Total waiting time", (step) => step.total, (activity) => activity.work),
      byTime("mean", "Mean waiting time", (step) => step.total / step.count, meanWork),
      byTime("median", "Median waiting time", (step) => step.median, meanWork),
    ] : []),
  ];
}

/** @param {Measure} measure @returns {(path: Link) => number} */
const weigher = (measure) => (path) => measure.ofLink(path) ?? 0;

/** The first of `ranked` that stand out, and no more than the eye can follow. @param {Link[]} ranked @param {Measure} measure @param {number} heaviest */
const outstanding = (ranked, measure, heaviest) =>
  ranked.slice(0, FIRST_OPTIONAL_PATHS).filter((path) => heaviest > 0 && weigher(measure)(path) >= heaviest / 10);

/** In the order in which the slider adds them. Where times are shown, those of the slowest steps lead. @param {Measure} measure */
function rankedActivities(measure) {
  if (measure.scheme === FREQUENCY) return descending(busiestActivities, (activity) => measure.ofNode(activity) ?? 0);
  const steps = descending(report.steps.rows, weigher(measure));
  const slow = outstanding(steps, measure, maxOf(steps, weigher(measure))).slice(0, 5).flatMap((step) => [step.source, step.target]);
  const work = (/** @type {Totals} */ activity) => measure.ofNode(activity) ?? 0;
  const [hardest] = descending(busiestActivities, work);
  if (work(hardest) > 0) slow.push(hardest.id);
  return descending(busiestActivities, ({ id }) => (slow.includes(id) ? slow.length - slow.indexOf(id) : 0));
}

/** The ids of the nodes and edges that a variant walks. @param {Variant} variant */
function walkOf({ activities, length }) {
  const walk = [START, ...activities, ...(length === activities.length ? [END] : [])];
  return new Set([...walk.map(String), ...walk.slice(1).map((target, i) => linkId({ source: walk[i], target }))]);
}

/** @param {Detour} detour */
const detourId = (detour) => `${linkId(detour)}_detour`;

/** @param {Detour} detour */
const about = (detour) => (detour.exact ? "" : "≈");

/** As heavy as a path of its frequency. It has no waiting time of its own. @param {Detour} detour @param {Measure} measure @param {number} top @returns {GraphEdge} */
function detourEdge(detour, measure, top) {
  const [edge] = edgesOf([detour], measure, top);
  const look = measure.scheme === TIME
    ? { label: `⋯ ${about(detour)}${shortCount(detour.count)}×`, width: 1.4 + 2 * Math.min(detour.count / report.cases, 1), colour: MUTED }
    : { label: `⋯ ${about(detour)}${edge.label}` };
  return { ...edge, ...look, id: detourId(detour), dashed: true };
}

/** @param {Detour} detour */
const detourDetails = (detour) => [
  el("h3", {}, stepName(detour)),
  facts(["Times", about(detour) + count(detour.count)], ["Cases", about(detour) + countAndShare(detour.cases, report.cases)]),
  note("This way leads through activities that are hidden. Show more activities to see it."),
];

/** @param {Variant} variant */
const variantDetails = (variant) => [
  el("h3", {}, `Variant ${variant.rank}`),
  keepOrDrop(() => withVariant(variant)),
  facts(
    ["Cases", countAndShare(variant.cases, report.cases)],
    ["Events per case", count(variant.length)],
    report.timed && ["Mean duration", duration(variant.total / variant.cases)]),
  variant.length > variant.activities.length && note(`Only its first ${variant.activities.length} events are lit.`),
  el("p", { class: "links" },
    variant.rank > 1 && link("map", { variant: variant.rank - 1 }, "Previous"),
    variant.rank < report.variants.rows.length && link("map", { variant: variant.rank + 1 }, "Next"),
    link("map", {}, "Show the whole map")),
  el("ol", { class: "walk" }, ...variant.activities.map((id) => el("li", {}, activityName(id)))),
  note("The figures on the map are those of all cases."),
];

/** @param {string | undefined} chosen @param {Detour[]} detours @param {Variant | undefined} variant */
function detailsOf(chosen, detours, variant) {
  const detour = detours.find((other) => detourId(other) === chosen);
  if (detour) return detourDetails(detour);
  if (chosen && !chosen.endsWith("_detour")) return processDetails(chosen);
  return variant ? variantDetails(variant) : [note("Click an activity or a path for its figures. Drag to move the map.")];
}

/** @param {Measure} measure @param {Totals[]} shown @param {Link[]} links @param {Detour[]} detours */
function legendOf(measure, shown, links, detours) {
  const steps = links.filter(isStep);
  const events = percent(sumOf(shown, (activity) => activity.events), report.events);
  const isTime = measure.scheme === TIME;
  return [
    isTime && hasWork() && `Activities show their ${measure.key === "total" ? "total" : "mean"} work time.`,
    detours.length > 0 && `A dashed path marked ⋯ leads through hidden activities.${detours[0].exact ? "" : " Its number is estimated from their paths."}`,
    `The map shows ${events} of all events${stepCount() ? ` and ${percent(sumOf(steps, (step) => step.count), stepCount())} of all steps` : ""}.`,
    isTime && report.waiting > 0 && `Its paths hold ${percent(sumOf(steps, (step) => step.total), report.waiting)} of all waiting.`,
  ];
}

class ProcessMap {
  measure = choice("Show", "measure", measures());
  activities = slider("Activities", "activities", 1);
  paths = slider("Paths", "paths", 0);
  stage = new Stage({
    title: "Process map", pointer: PROCESS_POINTER, findable: findableActivities, controls: [this.activities.element, this.paths.element, this.measure.element],
  });

  /** What the sliders ask for, the heaviest by `measure` first. @param {Measure} measure @param {Set<string>} pinned ids that are drawn besides */
  select(measure, pinned) {
    const all = busiestActivities.length;
    const limit = this.activities.within(all <= WHOLE_ACTIVITIES ? all : FIRST_ACTIVITIES, Math.min(all, MOST_ACTIVITIES));
    const wanted = new Set(rankedActivities(measure).slice(0, limit));
    const shown = busiestActivities.filter((activity) => wanted.has(activity) || pinned.has(String(activity.id)));
    const { needed, detours, optional } = simplify(shown.map((activity) => activity.id));
    const ranked = descending(optional, weigher(measure));
    const heaviest = maxOf([...needed, ...optional].filter(isStep), weigher(measure));
    const first = ranked.length <= FIRST_OPTIONAL_PATHS ? ranked.length : outstanding(ranked, measure, heaviest).length;
    const extra = this.paths.within(first, Math.min(ranked.length, MOST_OPTIONAL_PATHS));
    const links = [...needed, ...ranked.filter((path, rank) => rank < extra || pinned.has(linkId(path)))].sort(strongestFirst);
    this.activities.describe(`${count(shown.length)} of ${count(sizeOf(report.activities))}`);
    this.paths.describe(`${count(links.length)} of ${count(needed.length + optional.length)}`);
    return { shown, links, detours };
  }

  /** @param {Measure} measure @param {Link[]} links */
  hiddenSlowest(measure, links) {
    const [slowest] = measure.scheme === TIME ? descending(report.steps.rows, weigher(measure)) : [];
    return slowest?.total > 0 && !links.includes(slowest) &&
      note("The slowest step is hidden: ", action(stepName(slowest), () => this.stage.choose(linkId(slowest))));
  }

  update() {
    const [measure, chosen] = [this.measure.value(), PROCESS_POINTER.read()];
    const variant = report.variants.rows[(state.number("variant") ?? 0) - 1];
    const highlight = variant && { name: `Variant ${variant.rank}`, ids: walkOf(variant) };
    const { shown, links, detours } = this.select(measure, new Set([chosen ?? "", ...endsOf(chosen).map(String), ...(highlight?.ids ?? [])]));
    // Times have the scale of the whole log, so that a path is never red only because a slower one is hidden.
    const top = measure.scheme === TIME ? largestOf(busiestActivities, report.steps.rows, measure) : largestOf(shown, [...links, ...detours], measure);
    const { nodes, edges } = processGraph(shown, links, measure, top);
    this.stage.show({
      graph: { nodes, edges: [...edges, ...detours.map((detour) => detourEdge(detour, measure, top))] },
      highlight,
      subject: `Measure: ${measure.name}`,
      scale: scaleOf(measure, top),
      legend: legendOf(measure, shown, links, detours),
      status: [this.hiddenSlowest(measure, links), omissions()],
      details: detailsOf(chosen, detours, variant),
    });
  }
}

/** @type {import("page/main.js").View} */
export const view = {
  id: "map",
  title: "Process map",
  opens: true,
  parts: () => (state.text("variant") ? ["variants"] : []),
  draw(root) {
    const map = new ProcessMap();
    root.append(map.stage.element);
    return () => map.update();
  },
};
