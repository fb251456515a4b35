// The graph of who hands work to whom, at the top of the People view.
import { BLUE, FREQUENCY, mix } from "page/colours.js";
import { choice, threshold } from "page/controls.js";
import { el, facts, note } from "page/dom.js";
import { count, counted, fraction } from "page/format.js";
import { byName, endsOf } from "page/graph/pointer.js";
import { BOUNDARY_NODES, BY_FREQUENCY, edgesOf, isBoundary, nodeFacts, scaleOf } from "page/graph/process.js";
import { ring } from "page/graph/ring.js";
import { Stage } from "page/graph/stage.js";
import { descending } from "page/lists.js";
import { keepOrDrop, withResource } from "page/live/drill.js";
import { boundaryLinks, derived, linkId, report, resourceName, resources, sizeOf, strongestFirst } from "page/report.js";
import { findable } from "page/search.js";
import { link, state } from "page/state.js";

/** @import {Link, Radar, Table} from "page/report.js" */
/** @import {Graph, GraphEdge} from "page/graph/scene.js" */

/** @typedef {{key: string, name: string, arrows: Link[], first: number, scale: import("page/controls.js").Scale}} Selection */

/** As in models/handover.json, unless the run had --min-handover. */
const DEFAULT_ARROWS = 100;
/** The page holds at least this many of each kind of arrow: the strongest. */
const MOST_ARROWS = 200;
/** A ring of more cannot be read as a whole. */
const READABLE_RESOURCES = 44;

export const busiestResources = derived(() => descending(report.resources.rows, (resource) => resource.events));
export const findableResources = () => findable({ ...report.resources, rows: busiestResources() }, "resource", "tables/resources.csv");
export const RESOURCE_POINTER = byName({ node: "resource", from: "giver", to: "taker" }, () => report.resources.rows);

const allArrows = derived(() => [...report.handovers.rows, ...boundaryLinks(report.resources.rows)].sort(strongestFirst));

/** A resource's strongest links, and the sum of all. @param {Table<Radar>} radars @param {number} source */
export function linksFrom(radars, source) {
  const { links: pairs = [], sum = 0 } = radars.rows.find((row) => row.resource === source) ?? {};
  return { links: pairs.flatMap((target, i) => (i % 2 ? [] : [{ source, target, count: pairs[i + 1] }])).sort(strongestFirst), sum };
}

/** @param {Link} arrow */
const joinsTwo = (arrow) => arrow.source !== arrow.target && !isBoundary(arrow);

/** @param {Link} arrow */
const perCase = (arrow) => arrow.count / report.cases;

/** A short number that `arrow` just reaches. @param {Link} arrow */
function stopOf(arrow) {
  const scale = 10 ** Math.max(2 - Math.floor(Math.log10(perCase(arrow))), 0);
  return Math.floor((arrow.count * scale) / report.cases) / scale;
}

/** How many of the first arrows make a picture that can be read. @param {Link[]} arrows */
function readableCount(arrows) {
  const touched = new Set();
  const tooMany = arrows.slice(0, DEFAULT_ARROWS).findIndex(({ source, target }) => touched.add(source).add(target).size > READABLE_RESOURCES);
  return tooMany < 0 ? DEFAULT_ARROWS : tooMany;
}

/** @param {string} key @param {string} name @param {Link[]} arrows @param {number} first how many it opens on @returns {Selection[]} */
function selection(key, name, arrows, first) {
  if (!arrows.length) return [];
  const stops = [...new Set(arrows.slice(0, MOST_ARROWS).map(stopOf))].reverse();
  return [{ key, name, arrows, first, scale: { first: report.minHandover ?? stopOf(arrows[Math.min(first, arrows.length) - 1]), stops, min: 0 } }];
}

/** It opens on all arrows, unless these are too many people, or mostly loops, starts and ends that crowd out the handovers. */
function selectionChoice() {
  const [between, strongest] = [allArrows().filter(joinsTwo), allArrows().slice(0, DEFAULT_ARROWS)];
  const selections = [...selection("all", "All arrows", allArrows(), DEFAULT_ARROWS), ...selection("between", "Between two resources", between, readableCount(between))];
  const isCrowded = strongest.filter(joinsTwo).length < Math.min(between.length, DEFAULT_ARROWS) / 2 || readableCount(strongest) < DEFAULT_ARROWS;
  return choice("Show", "arrows", selections, selections.at(isCrowded && report.minHandover === null ? -1 : 0), { "min-handover": undefined });
}

/** What brings in a choice that is not drawn: an arrow itself, and a resource's strongest. @param {string | undefined} chosen @param {Link[]} drawn */
function arrowsFor(chosen, drawn) {
  const [source, target] = endsOf(chosen);
  const isDrawn = (/** @type {Link} */ arrow) => (target === undefined ? arrow.source === source || arrow.target === source : linkId(arrow) === chosen);
  if (source === undefined || drawn.some(isDrawn)) return [];
  const own = linksFrom(report.partners, source).links.filter((arrow) => resources.has(arrow.target));
  return [...new Map([...own, ...allArrows()].filter(isDrawn).map((arrow) => [linkId(arrow), arrow])).values()].sort(strongestFirst).slice(0, 8);
}

/** Many arrows cross here, so the weak ones stay in the background. @param {GraphEdge} edge @returns {GraphEdge} */
const thinned = ({ width = 1, ...edge }) => ({ ...edge, width: 0.3 + width * 0.55, colour: mix(edge.colour ?? BLUE, "#ffffff", 0.3 / width) });

/** @param {Link[]} drawn @param {number} widest @param {number[]} besides resources that are drawn even with no arrow @returns {Graph} */
function network(drawn, widest, besides) {
  const touched = new Set([...drawn.flatMap((arrow) => [arrow.source, arrow.target]), ...besides]);
  const people = busiestResources().filter(({ id }) => touched.has(id)).map(({ id, name, events }) => {
    const share = events / busiestResources()[0].events;
    return { id: String(id), shape: /** @type {const} */ ("circle"), name, size: 9 + 17 * Math.sqrt(share), fill: FREQUENCY.node(0.3 + 0.7 * share) };
  });
  return { nodes: [...BOUNDARY_NODES.filter(({ id }) => touched.has(Number(id))), ...people], edges: edgesOf(drawn, BY_FREQUENCY, widest).map(thinned) };
}

/** @param {string | undefined} id @param {Link[]} drawn */
function detailsOf(id, drawn) {
  const resource = resources.get(Number(id));
  if (resource) {
    const profile = link("people", { resource: resource.name, at: "profile" }, "See its partners and activities");
    return [el("h3", {}, resource.name), keepOrDrop(() => withResource(resource.name)), nodeFacts(resource), profile];
  }
  const arrow = drawn.find((candidate) => linkId(candidate) === id);
  if (!arrow) return [note("Click a resource or an arrow for its figures.")];
  return [
    el("h3", {}, `${resourceName(arrow.source)} → ${resourceName(arrow.target)}`),
    facts(["Handovers", count(arrow.count)], ["Per case", fraction(perCase(arrow))]),
  ];
}

/** @param {HTMLElement} root @returns {import("page/main.js").Update} */
export function drawHandovers(root) {
  if (!allArrows().length) return () => {};
  const shown = selectionChoice();
  const least = threshold("Least per case", "min-handover", () => shown.value().scale);
  const stage = new Stage({ title: "Handover of work", pointer: RESOURCE_POINTER, findable: findableResources, controls: [least.element, shown.element] });
  root.append(stage.element);

  return () => {
    const [{ name, arrows, first }, chosen, bar] = [shown.value(), RESOURCE_POINTER.read(), least.value()];
    const kept = arrows.filter((arrow) => perCase(arrow) >= bar);
    const limit = report.minHandover === null && state.number("min-handover") === undefined ? first : MOST_ARROWS;
    const added = arrowsFor(chosen, kept.slice(0, limit));
    const drawn = [...kept.slice(0, limit), ...added].sort(strongestFirst);
    // Loops are often far the strongest, and would leave all other arrows alike.
    const widest = (drawn.find((arrow) => arrow.source !== arrow.target) ?? drawn[0])?.count ?? 0;
    const graph = network(drawn, widest, endsOf(chosen));
    const people = graph.nodes.filter((node) => node.shape === "circle");
    stage.show({
      graph,
      layout: ring,
      subject: `Measure: Handovers. ${name}, at least ${bar} per case.`,
      scale: scaleOf(BY_FREQUENCY, widest),
      legend: [
        "An arrow means that one resource's event is directly followed by another's. A larger circle has more events.",
        kept.length > limit && `More arrows reach this threshold. The ${limit} strongest are drawn, ties by name.`,
        added.length > 0 && `${counted(added.length, "arrow is", "arrows are")} drawn besides, to bring in what is chosen.`,
      ],
      status: [
        facts(["Arrows", count(drawn.length)], ["Resources", `${count(people.length)} of ${count(sizeOf(report.resources))}`]),
        note(`tables/handover.csv has all ${counted(sizeOf(report.handovers), "pair")} of resources.`),
      ],
      details: detailsOf(chosen, drawn),
    });
  };
}
