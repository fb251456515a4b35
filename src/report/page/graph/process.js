// What the views of the process and of its people share: links as edges, and the details of a choice.
import { FREQUENCY, TIME } from "page/colours.js";
import { action } from "page/controls.js";
import { el, facts, note } from "page/dom.js";
import { count, countAndShare, counted, duration, shortCount } from "page/format.js";
import { clamp, maxOf } from "page/lists.js";
import { END, START, activities, activityName, dependencyOf, isStep, linkId, paths, report } from "page/report.js";

/** @import {Link, Totals} from "page/report.js" */
/** @import {Graph, GraphEdge, GraphNode} from "page/graph/scene.js" */
/** @import {GraphCanvas} from "page/graph/canvas.js" */

/**
 * @typedef {object} Measure what colour and width stand for; a value of undefined is not shown
 * @property {string} name
 * @property {import("page/colours.js").Scheme} scheme
 * @property {(node: Totals) => number | undefined} ofNode
 * @property {(link: Link) => number | undefined} ofLink
 * @property {(value: number) => string} show
 * @property {(value: number) => string} [showNode] where nodes have another unit
 */

/** @type {Measure} */
export const BY_FREQUENCY = { name: "Frequency", scheme: FREQUENCY, ofNode: (node) => node.events, ofLink: (link) => link.count, show: shortCount };

/** @type {GraphNode[]} */
export const BOUNDARY_NODES = [{ id: String(START), shape: "start", name: "Start" }, { id: String(END), shape: "end", name: "End" }];

/** @param {Link} link */
export const isBoundary = (link) => link.source === START || link.target === END;

/** Below 1, so that weak edges can still be told apart. */
export const CONTRAST = 0.7;

/** The top of the edges' scale. Work and waiting share one, so that a colour means one time. @param {Totals[]} nodes @param {Link[]} links @param {Measure} measure */
export const largestOf = (nodes, links, measure) =>
  Math.max(maxOf(links, (link) => measure.ofLink(link) ?? 0), measure.scheme === TIME ? maxOf(nodes, (node) => measure.ofNode(node) ?? 0) : 0);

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

/** @param {Totals[]} shown activities @param {Link[]} links @param {Measure} measure @returns {Graph} */
export function processGraph(shown, links, measure) {
  const top = largestOf(shown, links, measure);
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
    ["Mean", duration(link.total / link.count)],
    ["Median", duration(link.median)],
    ["95th percentile", duration(link.p95)],
    ["Range", `${duration(link.min)} to ${duration(link.max)}`],
  ];
  return facts(["Times", count(link.count)], ["Cases", countAndShare(link.cases, report.cases)], dependency, ...(report.timed ? waits : []));
}

/** @param {string} title @param {number} id @param {"source" | "target"} other @param {GraphCanvas} canvas */
function neighbours(title, id, other, canvas) {
  const links = paths.filter((link) => link[other === "source" ? "target" : "source"] === id);
  /** @param {Link} link */
  const name = (link) => {
    const reachable = canvas.options.reveal || canvas.has(linkId(link));
    const follow = () => {
      canvas.goTo(linkId(link));
      canvas.surface.focus(); // the button is gone with the old details
    };
    return reachable ? action(activityName(link[other]), follow) : el("span", {}, activityName(link[other]));
  };
  const items = links.slice(0, 6).map((link) => el("li", {}, name(link), el("span", {}, count(link.count))));
  if (!links.length) return [];
  return [el("h4", {}, title), el("ul", { class: "neighbours" }, ...items), links.length > 6 && note(`and ${count(links.length - 6)} more`)];
}

/** All that is known of the activity or the path with this id in a process graph. @param {string} id @param {GraphCanvas} canvas */
export function processDetails(id, canvas) {
  const [source, target] = id.split("_").map(Number);
  if (target === undefined) {
    const activity = activities.get(source);
    return [
      el("h3", {}, activityName(source)),
      activity ? nodeFacts(activity) : facts(["Cases", count(report.cases)]),
      ...neighbours("Comes after", source, "source", canvas),
      ...neighbours("Is followed by", source, "target", canvas),
    ];
  }
  const link = paths.find((path) => linkId(path) === id);
  return [
    el("h3", {}, `${activityName(source)} → ${activityName(target)}`),
    link ? linkFacts(link) : note("This way leads through activities that are hidden. Show more activities to see it."),
  ];
}

/** A sentence on what the page does not hold of the process, if there is any. */
export function omissions() {
  const parts = [
    report.activities.omitted > 0 && counted(report.activities.omitted, "rare activity", "rare activities"),
    report.steps.omitted > 0 && counted(report.steps.omitted, "rare path"),
  ].filter(Boolean);
  return parts.length > 0 && note(`This page leaves out ${parts.join(" and ")}. The files in tables/ have them all.`);
}
