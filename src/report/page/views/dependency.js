// The dependency graph, with its two thresholds live. At the run's own it is models/dependency.json.
import { button, choice, threshold } from "page/controls.js";
import { el, facts, fill, note } from "page/dom.js";
import { count, counted, percent, shortCount } from "page/format.js";
import { GraphCanvas, stage } from "page/graph/canvas.js";
import { BY_FREQUENCY, omissions, processDetails, processGraph, showDependency } from "page/graph/process.js";
import { loneNodes } from "page/graph/shelf.js";
import { sumOf } from "page/lists.js";
import { END, START, busiestActivities, dependencyOf, isStep, paths, report, stepCount } from "page/report.js";

/** @import {Link} from "page/report.js" */

const DRAWN_ACTIVITIES = 200;
const DRAWN_EDGES = 400;
const READABLE_EDGES = 50;
const DEPENDENCIES = [...Array.from({ length: 20 }, (_, i) => i / 20), 0.96, 0.97, 0.98, 0.99, 0.995, 0.999];

/** @type {import("page/graph/process.js").Measure[]} */
const MEASURES = [BY_FREQUENCY, { ...BY_FREQUENCY, name: "Dependency", ofLink: dependencyOf, show: showDependency, showNode: shortCount }];

/** 1, 2, ... 9, 10, 20, ... up to the largest count. */
function countStops() {
  const stops = [];
  for (let stop = 1; stop <= paths[0].count; stop += 10 ** Math.floor(Math.log10(stop))) stops.push(stop);
  return stops;
}

/** @param {Link[]} kept @param {number} drawn @param {number} lone activities */
function summary(kept, drawn, lone) {
  const share = stepCount ? percent(sumOf(kept.filter(isStep), (step) => step.count), stepCount) : "100%";
  const atLeast = report.steps.omitted ? "at least " : "";
  const partly = drawn < kept.length || busiestActivities.length > DRAWN_ACTIVITIES;
  return [
    facts(["Edges kept", atLeast + count(kept.length)], ["Share of all steps kept", atLeast + share]),
    partly && note(`Only the ${count(drawn)} most frequent edges among the ${Math.min(busiestActivities.length, DRAWN_ACTIVITIES)} ` +
      "busiest activities are drawn. Raise a threshold to see a whole graph."),
    lone > 0 && note(`On the right: ${counted(lone, "activity", "activities")} with no edge to another.`),
    omissions(),
  ];
}

const EXPLANATION = "Dependency is near 1 where B follows A but A hardly ever follows B, and near 0 where either " +
  "order is as common. Click an activity or an edge for its figures.";

/** @param {HTMLElement} root */
function draw(root) {
  const status = el("div", { class: "status", role: "status" });
  const details = el("div", { class: "details", "aria-live": "polite" });
  /** @type {GraphCanvas} */
  const canvas = new GraphCanvas({
    label: "Dependency graph",
    onChoose: (id) => fill(details, ...(id ? processDetails(id, canvas) : [note(EXPLANATION)])),
  });
  const minCount = threshold("Least count", countStops(), report.minCount, update);
  const minDependency = threshold("Least dependency", DEPENDENCIES, report.minDependency, update);
  const reset = button("Back to the run's thresholds", () => {
    minCount.set(report.minCount);
    minDependency.set(report.minDependency);
    update();
  });
  const strongest = button("Keep only the most frequent edges", () => {
    minCount.set(keptEdges()[READABLE_EDGES].count + 1);
    update();
    canvas.surface.focus();
  });
  const measure = choice("Show", MEASURES, () => canvas.keepingSight(update));
  const keptEdges = () => paths.filter((link) => link.count >= minCount.value() && dependencyOf(link) >= minDependency.value());
  const shown = busiestActivities.slice(0, DRAWN_ACTIVITIES);
  const ids = new Set([START, END, ...shown.map((activity) => activity.id)]);

  function update() {
    const kept = keptEdges();
    const drawn = kept.filter((link) => ids.has(link.source) && ids.has(link.target)).slice(0, DRAWN_EDGES);
    const graph = processGraph(shown, drawn, measure.value());
    canvas.show(graph);
    fill(status, ...summary(kept, drawn.length, loneNodes(graph).length));
    strongest.hidden = kept.length <= READABLE_EDGES;
    reset.disabled = minCount.value() === report.minCount && minDependency.value() === report.minDependency;
  }
  const controls = [minCount.element, minDependency.element, measure.element, strongest, reset];
  root.append(stage(canvas, el("h2", {}, "Dependency graph"), ...controls, status, details));
  update();
}

/** @type {import("page/main.js").View} */
export const view = { id: "dependency", title: "Dependency graph", draw };
