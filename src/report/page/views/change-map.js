// The process map of two snapshots or two groups together, coloured by what changed.
import { BY_COUNT, BY_WAIT, CHANGE_POINTER, PER_CASE, changes, colourOf, groupName, nameOf, omissions, stepFile, stepName, strength, verdict } from "page/changes.js";
import { choice, slider } from "page/controls.js";
import { el, facts, note } from "page/dom.js";
import { count, duration, fraction } from "page/format.js";
import { heaviestTree } from "page/graph/flow.js";
import { endsOf } from "page/graph/pointer.js";
import { BOUNDARY_NODES, CONTRAST, isBoundary } from "page/graph/process.js";
import { Stage } from "page/graph/stage.js";
import { descending, maxOf } from "page/lists.js";
import { END, START, derived, linkId } from "page/report.js";

/** @import {ActivityChange, Figures, Measure, StepChange} from "page/changes.js" */
/** @import {GraphEdge, GraphNode} from "page/graph/scene.js" */
/** @typedef {StepChange & {count: number}} Path */

const MOST_PATHS = 150;
const FIRST_FREQUENT = 14;
const FIRST_CHANGED = 10;

/** Groups differ in size, so the smaller counts as if it were as large. @param {StepChange} step @returns {Path} */
function asPath(step) {
  const { cases } = changes();
  return { ...step, count: Math.max(...step.counts.map((times, side) => (groupName(side) ? (times * Math.max(...cases)) / cases[side] : times))) };
}

/** The paths of both logs, the most frequent first. */
const allPaths = derived(() => {
  const boundaries = changes().activities.flatMap(({ id, starts, ends }) =>
    [{ source: START, target: id, counts: starts }, { source: id, target: END, counts: ends }]);
  return descending([...changes().steps, ...boundaries].map(asPath).filter((path) => path.count > 0), (path) => path.count);
});
const trees = derived(() => [heaviestTree(allPaths(), START, "target"), heaviestTree(allPaths(), END, "source")]);

/** What brings in a choice that `drawn` lacks: a path itself, and an activity's most frequent. @param {string | undefined} id @param {Path[]} drawn */
function pathsFor(id, drawn) {
  const shows = (/** @type {Path} */ path) => linkId(path) === id || String(path.source) === id || String(path.target) === id;
  return drawn.some(shows) ? [] : allPaths().filter(shows).slice(0, 1);
}

/** Adds the usual ways from Start and to End for each activity that `chosen` touches. @param {Set<Path>} chosen */
function connect(chosen) {
  for (const { source, target } of chosen) {
    for (const way of trees().flatMap((tree) => [tree.get(source), tree.get(target)])) if (way) chosen.add(way);
  }
  return descending([...chosen], (path) => path.count);
}

/** @param {ActivityChange} activity @param {Measure} measure @returns {GraphNode} */
const nodeOf = (activity, measure) => ({
  id: String(activity.id),
  shape: "box",
  name: activity.name,
  figure: verdict(activity, measure) || undefined,
  fill: colourOf(strength(activity, measure) / 2, "#f3f5f8"),
});

/** @param {Path} path @param {Measure} measure @param {number} largest @returns {GraphEdge} */
const edgeOf = (path, measure, largest) => ({
  id: linkId(path),
  source: String(path.source),
  target: String(path.target),
  weight: path.count,
  label: verdict(path, measure) || undefined,
  width: 1.4 + (path.count / largest) ** CONTRAST * (isBoundary(path) ? 2 : 4),
  colour: colourOf(strength(path, measure)),
  dashed: isBoundary(path) || !path.counts[1],
});

/** @param {string} title @param {Figures} item */
function details(title, item) {
  /** @param {(number | null)[] | undefined} values @param {(value: number) => string} show */
  const both = (values, show) => (values ?? []).map((value) => (value === null ? "none" : show(value))).join(" → ");
  return [el("h3", {}, title), groupName(0) !== undefined && note(`${groupName(0)} → ${groupName(1)}`), facts(
    ["Times", both(item.counts, count)],
    ["Per case", both(PER_CASE.of(item), fraction)],
    changes().timed && item.waits !== undefined && ["Mean waiting", both(item.waits, duration)])];
}

/** @param {string | undefined} id */
function describe(id) {
  const path = allPaths().find((other) => linkId(other) === id);
  const activity = changes().activities.find((other) => String(other.id) === id);
  if (path) return details(stepName(path), path);
  if (endsOf(id).length === 1) return details(nameOf(Number(id)), activity ?? { counts: changes().cases });
  return [note(`Click an activity or a path for its figures ${groupName(0) ? "in both groups" : "before and now"}.`)];
}

/** @param {Measure} measure */
const scaleOf = ({ words }) => ({ low: words[0], high: words[1], colours: Array.from({ length: 21 }, (_, i) => colourOf(i / 10 - 1)) });

function findable() {
  const { activities, activityCount } = changes();
  return { items: activities, absent: activities.length < activityCount ? `No activity in this page has that name. ${stepFile()} has the rare ones too.` : "No activity has that name." };
}

/** @param {string} title @param {Measure[]} measures what it offers, beside waiting times */
export function changeMap(title, measures) {
  const measure = choice("Show", "measure", [...measures, ...(changes().timed ? [BY_WAIT] : [])]);
  const mostChanged = slider(groupName(0) ? "Most different paths" : "Most changed paths", "changed", 0);
  const mostFrequent = slider("Most frequent paths", "frequent", 1);
  const stage = new Stage({ title, pointer: CHANGE_POINTER, findable, controls: [measure.element, mostChanged.element, mostFrequent.element] });

  function update() {
    const [by, chosen, paths] = [measure.value(), CHANGE_POINTER.read(), allPaths()];
    const changed = descending(paths.filter((path) => by.weight(path) > 0), by.weight);
    const frequent = paths.slice(0, mostFrequent.within(FIRST_FREQUENT, Math.min(paths.length, MOST_PATHS)));
    const marked = changed.slice(0, mostChanged.within(FIRST_CHANGED, Math.min(changed.length, MOST_PATHS)));
    const asked = connect(new Set([...frequent, ...marked]));
    const drawn = connect(new Set([...asked, ...pathsFor(chosen, asked)]));
    const ids = new Set([...drawn.flatMap((path) => [path.source, path.target]), ...endsOf(chosen)]);
    const nodes = changes().activities.filter(({ id }) => ids.has(id)).map((activity) => nodeOf(activity, by));
    const largest = maxOf(drawn, (path) => path.count);
    mostChanged.describe(`${count(marked.length)} of ${count(changed.length)}`);
    mostFrequent.describe(`${count(frequent.length)} of ${count(paths.length)}`);
    stage.show({
      graph: { nodes: [...BOUNDARY_NODES, ...nodes], edges: drawn.map((path) => edgeOf(path, by, largest)) },
      subject: `Measure: ${by.name}`,
      scale: scaleOf(by),
      legend: [groupName(0) !== undefined && `Colours and labels tell how it is in ${groupName(1)}, against ${groupName(0)}.`, "Width shows how frequent a path is."],
      status: [omissions()],
      details: describe(chosen),
    });
  }
  return { element: stage.element, update };
}

/** @param {HTMLElement} root */
function draw(root) {
  const map = changeMap("Map of changes", [PER_CASE, BY_COUNT]);
  root.append(map.element);
  return map.update;
}

/** @type {import("page/main.js").View} */
export const view = { id: "map", title: "Map of changes", sections: ["changes"], compares: true, draw };
