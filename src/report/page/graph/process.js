// What the views of the process and of its people share: links as edges, and the details of a choice.
import { FREQUENCY, TIME } from "page/colours.js";
import { action } from "page/controls.js";
import { el, facts, note, tally } from "page/dom.js";
import { count, countAndShare, counted, duration, percent, shortCount } from "page/format.js";
import { byName } from "page/graph/pointer.js";
import { clamp, maxOf } from "page/lists.js";
import { keepOrDrop, withActivity, withPath } from "page/live/drill.js";
import { END, START, activities, activityName, busiestActivities, dependencyOf, isStep, linkId, paths, report, stepName } from "page/report.js";
import { findable } from "page/search.js";
import { change } from "page/state.js";

/** @import {Link, Totals} from "page/report.js" */
/** @import {Graph, GraphEdge, GraphNode} from "page/graph/scene.js" */

/**
 * @typedef {object} Measure what colour and width stand for; a value of undefined is not shown
 * @property {string} key
 * @property {string} name
 * @property {import("page/colours.js").Scheme} scheme
 * @property {(node: Totals) => number | undefined} ofNode
 * @property {(link: Link) => number | undefined} ofLink
 * @property {(value: number) => string} show
 * @property {(value: number) => string} [showNode] where nodes have another unit
 */

/** @type {Measure} */
export const BY_FREQUENCY = { key: "frequency", name: "Frequency", scheme: FREQUENCY, ofNode: (node) => node.events, ofLink: (link) => link.count, show: shortCount };

export const PROCESS_POINTER = byName({ node: "activity", from: "from", to: "to" }, () => report.activities.rows);

export const findableActivities = () => findable({ ...report.activities, rows: busiestActivities }, "activity", "tables/activities.csv");

/** @type {GraphNode[]} */
export const BOUNDARY_NODES = [{ id: String(START), shape: "start", name: "Start" }, { id: String(END), shape: "end", name: "End" }];

/** @param {Link} link */
export const isBoundary = (link) => link.source === START || link.target === END;

/** Below 1, so that weak edges can still be told apart. */
export const CONTRAST = 0.7;

/** The top of the edges' scale. Work and waiting share one, so that a colour means one time. @param {Totals[]} nodes @param {Link[]} links @param {Measure} measure */
export const largestOf = (nodes, links, measure) =>
  Math.max(maxOf(links, (link) => measure.ofLink(link) ?? 0), measure.scheme === TIME ? maxOf(nodes, (node) => measure.ofNode(node) ?? 0) : 0);

/** The legend of edgesOf. @param {Measure} measure @param {number} largest @returns {import("page/graph/export.js").Scale} */
export const scaleOf = (measure, largest) => ({
  low: "0", high: measure.show(largest), tapers: true, colours: Array.from({ length: 21 }, (_, i) => measure.scheme.edge((i / 20) ** CONTRAST)),
});

/** @param {Link[]} links @param {Measure} measure @param {number} largest the value that gets the widest edge @returns {GraphEdge[]} */
export function edgesOf(links, measure, largest = largestOf([], links, measure)) {
  return links.map((link) => {
    const value = measure.ofLink(link);
    const share = clamp((value ?? 0) / (largest || 1), 0, 1) ** CONTRAST;
    return {
      id: linkId(link),
      source: String(link.source),
      target: String(link.target),
      weight: link.count,
      label: value === undefined ? undefined : measure.show(value),
      width: 1.1 + share * (isBoundary(link) ? 2 : 5),
      colour: measure.scheme.edge(share),
      dashed: isBoundary(link),
    };
  });
}

/** @param {Totals[]} shown activities @param {Link[]} links @param {Measure} measure @param {number} top of the edges' scale @returns {Graph} */
export function processGraph(shown, links, measure, top) {
  const largest = (measure.scheme === TIME ? top : maxOf(shown, (activity) => measure.ofNode(activity) ?? 0)) || 1;
  /** @type {GraphNode[]} */
  const nodes = shown.map((activity) => {
    const value = measure.ofNode(activity);
    const figure = value === undefined ? undefined : (measure.showNode ?? measure.show)(value);
    return { id: String(activity.id), shape: "box", name: activity.name, figure, fill: measure.scheme.node((value ?? 0) / largest) };
  });
  return { nodes: [...BOUNDARY_NODES, ...nodes], edges: edgesOf(links, measure, top) };
}

/** The facts of an activity or a resource. @param {Totals} node */
export const nodeFacts = (node) =>
  facts(
    ["Events", countAndShare(node.events, report.events)],
    ["Cases", countAndShare(node.cases, report.cases)],
    node.starts > 0 && ["Starts", counted(node.starts, "case")],
    node.ends > 0 && ["Ends", counted(node.ends, "case")],
    node.work > 0 && ["Work time, total", duration(node.work)],
    node.work > 0 && ["Work time, mean", duration(node.work / node.events)]);

/** Rounded down, so that an edge reaches the threshold that it shows. @param {number} value */
export const showDependency = (value) => (Math.floor(value * 1000 + 1e-9) / 1000).toFixed(3);

/** @param {Link} link */
function linkFacts(link) {
  const dependency = /** @type {import("page/dom.js").Fact} */ (["Dependency", showDependency(dependencyOf(link))]);
  if (!isStep(link)) return facts(["Cases", countAndShare(link.count, report.cases)], dependency);
  /** @type {import("page/dom.js").Fact[]} */
  const waits = [
    ["Waiting, total", duration(link.total)],
    ["Share of all waiting", percent(link.total, report.waiting)],
    ["Mean", duration(link.total / link.count)],
    ["Median", duration(link.median)],
    ["95th percentile", duration(link.p95)],
    ["Range", `${duration(link.min)} to ${duration(link.max)}`],
  ];
  return facts(["Times", count(link.count)], ["Cases", countAndShare(link.cases, report.cases)], dependency, ...(report.timed ? waits : []));
}

const NEIGHBOURS = 6;

/** @param {string} title @param {number} id @param {"source" | "target"} other */
function neighbours(title, id, other) {
  const links = paths.filter((link) => link[other === "source" ? "target" : "source"] === id);
  const name = (/** @type {Link} */ link) => action(activityName(link[other]), () => change(PROCESS_POINTER.patch(linkId(link))));
  if (!links.length) return [];
  return [
    el("h4", {}, title),
    tally(links.slice(0, NEIGHBOURS).map((link) => [name(link), count(link.count)])),
    links.length > NEIGHBOURS && note(`and ${count(links.length - NEIGHBOURS)} more`),
  ];
}

/** All that is known of the activity or the path with this id in a process graph. @param {string} id */
export function processDetails(id) {
  const [source, target] = id.split("_").map(Number);
  if (target === undefined) {
    const activity = activities.get(source);
    return [
      el("h3", {}, activityName(source)),
      activity && keepOrDrop(() => withActivity(source)),
      activity ? nodeFacts(activity) : facts(["Cases", count(report.cases)]),
      ...neighbours("Comes after", source, "source"),
      ...neighbours("Is followed by", source, "target"),
    ];
  }
  const link = paths.find((path) => linkId(path) === id);
  return [el("h3", {}, stepName({ source, target })), link && keepOrDrop(() => withPath(link)), link ? linkFacts(link) : note("This page has no such path.")];
}

/** A sentence on what the page does not hold of the process, if there is any. */
export function omissions() {
  const parts = [
    report.activities.omitted > 0 && counted(report.activities.omitted, "rare activity", "rare activities"),
    report.steps.omitted > 0 && counted(report.steps.omitted, "rare path"),
  ].filter(Boolean);
  return parts.length > 0 && note(`This page leaves out ${parts.join(" and ")}. The files in tables/ have them all.`);
}
