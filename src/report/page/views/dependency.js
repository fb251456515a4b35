// The dependency graph, with its two thresholds live. At the run's own it is models/dependency.json.
import { button, choice, slider, threshold } from "page/controls.js";
import { facts, note } from "page/dom.js";
import { count, counted, percent, shortCount } from "page/format.js";
import { endsOf } from "page/graph/pointer.js";
import {
  BY_FREQUENCY, PROCESS_POINTER, findableActivities, largestOf, omissions, processDetails, processGraph, scaleOf, showDependency,
} from "page/graph/process.js";
import { Stage } from "page/graph/stage.js";
import { sumOf } from "page/lists.js";
import { END, START, busiestActivities, dependencyOf, isStep, linkId, paths, report, sizeOf, stepCount } from "page/report.js";
import { change } from "page/state.js";

/** @import {Link} from "page/report.js" */

/** A graph opens whole up to the first number of edges, and a larger one on the second. */
const WHOLE_EDGES = 50;
const FIRST_EDGES = 30;
const MOST_EDGES = 400;
const MOST_LONE_ACTIVITIES = 24;
const DEPENDENCIES = [...Array.from({ length: 20 }, (_, i) => i / 20), 0.96, 0.97, 0.98, 0.99, 0.995, 0.999];

/** @type {import("page/graph/process.js").Measure[]} */
const MEASURES = [BY_FREQUENCY, { ...BY_FREQUENCY, key: "dependency", name: "Dependency", ofLink: dependencyOf, show: showDependency, showNode: shortCount }];

const EXPLANATION = "Dependency is near 1 where B follows A but A hardly ever follows B, and near 0 where either " +
  "order is as common. Click an activity or an edge for its figures.";

/** 1, 2, ... 9, 10, 20, ... up to the largest count. */
function countStops() {
  const stops = [];
  for (let stop = 1; stop <= paths[0].count; stop += 10 ** Math.floor(Math.log10(stop))) stops.push(stop);
  return stops;
}

/** The activities that have an edge to or from another node. @param {Link[]} edges */
const joinedBy = (edges) => new Set(edges.flatMap(({ source, target }) => (source === target ? [] : [source, target])));

/**
 * Grows from Start by the most frequent edge that leaves what is reached, so that no piece floats on its own.
 * What Start cannot reach comes last. @param {Link[]} kept the most frequent first @param {number} limit
 */
function grownFromStart(kept, limit) {
  const reached = new Set([START]);
  const rest = [...kept];
  return Array.from({ length: Math.min(limit, kept.length) }, () => {
    const [edge] = rest.splice(Math.max(rest.findIndex(({ source }) => reached.has(source)), 0), 1);
    reached.add(edge.source).add(edge.target);
    return edge;
  });
}

/** `limit` edges, and for End and each activity that would look alone, its strongest. @param {Link[]} kept @param {number} limit @param {string | undefined} chosen */
function edgesToDraw(kept, limit, chosen) {
  const drawn = new Set([...grownFromStart(kept, limit), ...kept.filter((edge) => linkId(edge) === chosen)]);
  const joined = joinedBy([...drawn]);
  const others = kept.filter((edge) => edge.source !== edge.target);
  const added = [...endsOf(chosen), ...[...drawn].map((edge) => edge.source)].filter((id) => !joined.has(id))
    .flatMap((id) => [others.find(({ target }) => target === id), others.find(({ source }) => source === id)]);
  added.push(others.find(({ source, target }) => target === END && joined.has(source)));
  return kept.filter((edge) => drawn.has(edge) || added.includes(edge));
}

/** @param {Link[]} kept @param {Link[]} drawn @param {string | undefined} chosen */
function activitiesToDraw(kept, drawn, chosen) {
  const joined = joinedBy(kept);
  const lone = busiestActivities.filter(({ id }) => !joined.has(id));
  const shelved = drawn.length === kept.length ? lone.slice(0, MOST_LONE_ACTIVITIES) : [];
  const ids = new Set([...drawn.flatMap((edge) => [edge.source, edge.target]), ...shelved.map(({ id }) => id), ...endsOf(chosen)]);
  return { shown: busiestActivities.filter(({ id }) => ids.has(id)), lone: lone.length, shelved: lone.filter(({ id }) => ids.has(id)).length };
}

/** @param {Link[]} kept @param {Link[]} drawn @param {ReturnType<typeof activitiesToDraw>} nodes */
const legendOf = (kept, drawn, { shown, lone, shelved }) => [
  drawn.length < kept.length &&
    `Drawn: ${count(drawn.length)} of ${count(kept.length)} edges, the most frequent on the way from Start, with ${count(shown.length)} of ` +
    `${count(sizeOf(report.activities))} activities. What looks like a dead end may go on: click it.`,
  lone > 0 && `${counted(lone, "activity has", "activities have")} no edge to another at these thresholds${report.steps.omitted ? ", among the paths in this page" : ""}.` +
    (shelved ? ` On the right: ${shelved < lone ? count(shelved) : "all"} of these.` : ""),
];

/** @param {Link[]} kept */
function summary(kept) {
  const share = stepCount() ? percent(sumOf(kept.filter(isStep), (step) => step.count), stepCount()) : "100%";
  const atLeast = report.steps.omitted ? "at least " : "";
  return facts(["Edges kept", atLeast + count(kept.length)], ["Share of all steps kept", atLeast + share]);
}

/** @param {string | undefined} chosen @param {Link[]} kept */
function detailsOf(chosen, kept) {
  if (!chosen) return [note(EXPLANATION)];
  const isBelow = endsOf(chosen).length === 2 && !kept.some((edge) => linkId(edge) === chosen);
  return [...processDetails(chosen), isBelow && note("This path is below a threshold, so the graph has no edge for it.")];
}

/** @param {HTMLElement} root */
function draw(root) {
  const counts = { first: report.minCount, stops: countStops(), min: 0, whole: true };
  const minCount = threshold("Least count", "min-count", () => counts);
  const minDependency = threshold("Least dependency", "min-dependency", () => ({ first: report.minDependency, stops: DEPENDENCIES, min: -1, max: 1 }));
  const edges = slider("Edges drawn", "edges", 1);
  const measure = choice("Show", "edge-measure", MEASURES);
  const reset = button("Back to the run's thresholds", () => change({ "min-count": undefined, "min-dependency": undefined }));
  const controls = [minCount.element, minDependency.element, edges.element, measure.element, reset];
  const stage = new Stage({ title: "Dependency graph", pointer: PROCESS_POINTER, findable: findableActivities, controls });
  root.append(stage.element);

  return () => {
    const [chosen, by, leastCount, leastDependency] = [PROCESS_POINTER.read(), measure.value(), minCount.value(), minDependency.value()];
    const kept = paths.filter((path) => path.count >= leastCount && dependencyOf(path) >= leastDependency);
    const drawn = edgesToDraw(kept, edges.within(kept.length <= WHOLE_EDGES ? kept.length : FIRST_EDGES, Math.min(kept.length, MOST_EDGES)), chosen);
    const nodes = activitiesToDraw(kept, drawn, chosen);
    const top = largestOf(nodes.shown, drawn, by);
    edges.describe(`${count(drawn.length)} of ${count(kept.length)}`);
    reset.ariaDisabled = String(leastCount === report.minCount && leastDependency === report.minDependency);
    stage.show({
      graph: processGraph(nodes.shown, drawn, by, top),
      subject: `Measure: ${by.name}. Least count ${count(leastCount)}, least dependency ${leastDependency}.`,
      scale: scaleOf(by, top),
      legend: legendOf(kept, drawn, nodes),
      status: [summary(kept), omissions()],
      details: detailsOf(chosen, kept),
    });
  };
}

/** @type {import("page/main.js").View} */
export const view = { id: "dependency", title: "Dependency graph", draw };
