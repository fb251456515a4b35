// The process map of two snapshots together, coloured by what changed.
import { BY_COUNT, BY_WAIT, PER_CASE, changes, colourOf, nameOf, omissions, stepName, strength, verdict } from "page/changes.js";
import { choice, slider } from "page/controls.js";
import { el, facts, fill, note } from "page/dom.js";
import { count, duration, fraction } from "page/format.js";
import { GraphCanvas, stage } from "page/graph/canvas.js";
import { heaviestTree } from "page/graph/flow.js";
import { BOUNDARY_NODES, CONTRAST, isBoundary } from "page/graph/process.js";
import { descending, maxOf } from "page/lists.js";
import { END, START, linkId } from "page/report.js";

/** @import {ActivityChange, Figures, Measure, StepChange} from "page/changes.js" */
/** @import {GraphEdge, GraphNode} from "page/graph/scene.js" */
/** @typedef {StepChange & {count: number}} Path */

const MOST_PATHS = 150;
const FIRST_FREQUENT = 14;
const FIRST_CHANGED = 10;

/** @param {StepChange} step @returns {Path} */
const asPath = (step) => ({ ...step, count: Math.max(...step.counts) });

const boundaries = changes.activities.flatMap(({ id, starts, ends }) =>
  [{ source: START, target: id, counts: starts }, { source: id, target: END, counts: ends }]);
const paths = descending([...changes.steps, ...boundaries].map(asPath).filter((path) => path.count > 0), (path) => path.count);
const pathsById = new Map(paths.map((path) => [linkId(path), path]));

/** Adds the usual ways from Start and to End for each activity that `chosen` touches. @param {Set<Path>} chosen */
function connect(chosen) {
  const [fromStart, toEnd] = [heaviestTree(paths, START, "target"), heaviestTree(paths, END, "source")];
  for (const { source, target } of chosen) {
    for (const way of [source, target].flatMap((id) => [fromStart.get(id), toEnd.get(id)])) {
      const path = way && pathsById.get(linkId(way));
      if (path) chosen.add(path);
    }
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
  return [el("h3", {}, title), facts(
    ["Times", both(item.counts, count)],
    ["Per case", both(PER_CASE.of(item), fraction)],
    changes.timed && item.waits !== undefined && ["Mean waiting", both(item.waits, duration)])];
}

/** @param {string | undefined} id */
function describe(id) {
  const path = pathsById.get(id ?? "");
  const activity = changes.activities.find((other) => String(other.id) === id);
  if (path) return details(stepName(path), path);
  if (id) return details(nameOf(Number(id)), activity ?? { counts: changes.cases });
  return [note("Width shows how frequent a path is. Click an activity or a path for its figures before and now.")];
}

/** @param {Measure} measure */
function legend({ words }) {
  const stops = [-1, 0, 1].map((value) => colourOf(value));
  return el("div", { class: "legend" }, words[0], el("span", { style: `background: linear-gradient(90deg, ${stops}); clip-path: none` }), words[1]);
}

/** @param {HTMLElement} root @returns {import("page/main.js").Enter} */
function draw(root) {
  const status = el("div", { class: "status", role: "status" });
  const panel = el("div", { class: "details", "aria-live": "polite" });
  const canvas = new GraphCanvas({ label: "Map of changes", onChoose: (id) => fill(panel, ...describe(id)) });
  const measure = choice("Show", [BY_COUNT, PER_CASE, ...(changes.timed ? [BY_WAIT] : [])], () => update());
  const mostChanged = slider("Most changed paths", { min: 0, max: MOST_PATHS, value: FIRST_CHANGED }, () => update());
  const mostFrequent = slider("Most frequent paths", { min: 1, max: MOST_PATHS, value: FIRST_FREQUENT }, () => update());

  /** @param {Path} [pinned] */
  function update(pinned) {
    const by = measure.value();
    const changed = descending(paths.filter((path) => by.weight(path) > 0), by.weight);
    const [frequent, marked] = [paths.slice(0, mostFrequent.value()), changed.slice(0, mostChanged.value())];
    const drawn = connect(new Set([...frequent, ...marked, ...(pinned ? [pinned] : [])]));
    const ids = new Set(drawn.flatMap((path) => [path.source, path.target]));
    const nodes = changes.activities.filter(({ id }) => ids.has(id)).map((activity) => nodeOf(activity, by));
    const largest = maxOf(drawn, (path) => path.count);
    canvas.show({ nodes: [...BOUNDARY_NODES, ...nodes], edges: drawn.map((path) => edgeOf(path, by, largest)) });
    mostChanged.describe(`${count(marked.length)} of ${count(changed.length)}`);
    mostFrequent.describe(`${count(frequent.length)} of ${count(paths.length)}`, Math.min(paths.length, MOST_PATHS));
    fill(status, legend(by), omissions());
  }
  root.append(stage(canvas, el("h2", {}, "Map of changes"), measure.element, mostChanged.element, mostFrequent.element, status, panel));

  return (parameters) => {
    const path = pathsById.get(parameters.get("step") ?? "");
    if (path) measure.set(parameters.has("waiting") && changes.timed ? BY_WAIT : BY_COUNT);
    if (path || !status.hasChildNodes()) update(path);
    if (path) canvas.goTo(linkId(path));
  };
}

/** @type {import("page/main.js").View} */
export const view = { id: "map", title: "Map of changes", section: "changes", compares: true, draw };
