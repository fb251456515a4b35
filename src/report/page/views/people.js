// Who hands work to whom, how much each does, and one resource at close range.
import { barChart, radarChart, releaseCharts } from "page/charts.js";
import { BLUE, FREQUENCY, ORANGE, mix } from "page/colours.js";
import { action, choice, search, threshold } from "page/controls.js";
import { card, columns, el, facts, fill, note } from "page/dom.js";
import { count, counted, duration, fraction, percent } from "page/format.js";
import { GraphCanvas, stage } from "page/graph/canvas.js";
import { BOUNDARY_NODES, BY_FREQUENCY, edgesOf, isBoundary, nodeFacts } from "page/graph/process.js";
import { ring } from "page/graph/ring.js";
import { descending, sumOf } from "page/lists.js";
import { activityName, boundaryLinks, linkId, report, resourceName, resources, sizeOf, strongestFirst } from "page/report.js";
import { table } from "page/table.js";
import { drawNetworks } from "page/views/networks.js";

/** @import {Link, Radar, Table, Totals} from "page/report.js" */
/** @import {Graph, GraphEdge} from "page/graph/scene.js" */

/** As in models/handover.json, unless the run had --min-handover. */
const DEFAULT_EDGES = 100;
/** The page holds at least this many of each kind of arrow: the strongest. */
const DRAWN_EDGES = 200;
const BARS = 15;

const busiest = descending(report.resources.rows, (resource) => resource.events);
const hasWork = busiest.some((resource) => resource.work > 0);
const links = [...report.handovers.rows, ...boundaryLinks(busiest)].sort(strongestFirst);

/** @param {Link} link */
const joinsTwo = (link) => link.source !== link.target && !isBoundary(link);

const SELECTIONS = [{ name: "All arrows", links }, { name: "Between two resources", links: links.filter(joinsTwo) }]
  .filter((selection) => selection.links.length > 0);

/** @param {Link} link */
const perCase = (link) => link.count / report.cases;

/** A short number that `link` just reaches. @param {Link} link */
function stopOf(link) {
  const scale = 10 ** Math.max(2 - Math.floor(Math.log10(perCase(link))), 0);
  return Math.floor((link.count * scale) / report.cases) / scale;
}

/** Many arrows cross here, so the weak ones stay in the background. @param {GraphEdge} edge @returns {GraphEdge} */
const thinned = ({ width = 1, ...edge }) => ({ ...edge, width: 0.3 + width * 0.55, colour: mix(edge.colour ?? BLUE, "#ffffff", 0.3 / width) });

/** @param {Link[]} drawn @returns {Graph} */
function network(drawn) {
  const touched = new Set(drawn.flatMap((link) => [link.source, link.target]));
  const people = busiest.filter(({ id }) => touched.has(id)).map(({ id, name, events }) => {
    const share = events / busiest[0].events;
    return { id: String(id), shape: /** @type {const} */ ("circle"), name, size: 9 + 17 * Math.sqrt(share), fill: FREQUENCY.node(0.3 + 0.7 * share) };
  });
  // Loops are often far the strongest, and would leave all other arrows alike.
  const widest = drawn.find((link) => link.source !== link.target)?.count;
  const edges = edgesOf(drawn, BY_FREQUENCY, widest).map(thinned);
  return { nodes: [...BOUNDARY_NODES.filter(({ id }) => touched.has(Number(id))), ...people], edges };
}

/** @param {string | undefined} id */
function networkDetails(id) {
  const resource = resources.get(Number(id));
  if (resource) {
    const scroll = () => document.querySelector(".profile")?.scrollIntoView({ behavior: "smooth" });
    return [el("h3", {}, resource.name), nodeFacts(resource), action("See its partners and activities", scroll)];
  }
  const link = links.find((candidate) => linkId(candidate) === id);
  if (!link) return [note("An arrow means that one resource's event is directly followed by another's. Click a resource or an arrow for its figures.")];
  return [
    el("h3", {}, `${resourceName(link.source)} → ${resourceName(link.target)}`),
    facts(["Handovers", count(link.count)], ["Per case", fraction(perCase(link))]),
  ];
}

/** @param {HTMLElement} root @param {(resource: Totals) => void} onChoose */
function drawNetwork(root, onChoose) {
  const status = el("div", { class: "status", role: "status" });
  const details = el("div", { class: "details", "aria-live": "polite" });
  const canvas = new GraphCanvas({
    label: "Handover network",
    onChoose(id) {
      fill(details, ...networkDetails(id));
      const resource = resources.get(Number(id));
      if (resource) onChoose(resource);
    },
  });
  const selection = choice("Show", SELECTIONS, restart);
  const control = el("div");

  /** Each selection has a threshold with its own stops. */
  function restart() {
    const offered = selection.value().links;
    const stops = [...new Set(offered.slice(0, DRAWN_EDGES).map(stopOf))].reverse();
    const first = report.minHandover ?? stopOf(offered[Math.min(DEFAULT_EDGES, offered.length) - 1]);
    const reaching = (/** @type {number} */ value) => offered.filter((link) => perCase(link) >= value);
    const least = threshold("Least per case", stops, first, () => update(reaching(least.value()), DRAWN_EDGES));
    fill(control, least.element);
    update(reaching(first), report.minHandover === null ? DEFAULT_EDGES : DRAWN_EDGES);
  }

  /** @param {Link[]} kept @param {number} limit */
  function update(kept, limit) {
    const graph = network(kept.slice(0, limit));
    canvas.show(graph, ring);
    const people = graph.nodes.filter((node) => node.shape === "circle");
    fill(status,
      facts(["Arrows", count(graph.edges.length)], ["Resources", `${count(people.length)} of ${count(sizeOf(report.resources))}`]),
      kept.length > limit && note(`More arrows reach this threshold. The ${limit} strongest are drawn, ties by name.`),
      note(`tables/handover.csv has all ${counted(sizeOf(report.handovers), "pair")} of resources.`));
  }
  root.append(stage(canvas, el("h2", {}, "Handover of work"), control, selection.element, status, details));
  restart();
}

/** @param {Table<Radar>} radars @param {Totals} resource @param {(id: number) => string} nameOf */
function radarOf(radars, resource, nameOf) {
  const { links: pairs = [], sum = 0 } = radars.rows.find((row) => row.resource === resource.id) ?? {};
  const parts = pairs.flatMap((id, i) => (i % 2 ? [] : [{ name: nameOf(id), value: pairs[i + 1] }]));
  return { parts: descending(parts, (part) => part.value), sum };
}

/** @param {string} title @param {{parts: import("page/charts.js").Part[], sum: number}} radar @param {string} colour */
function radarFigure(title, { parts, sum }, colour) {
  const rest = sum - sumOf(parts, (part) => part.value);
  const figures = parts.map((part) => `${part.name} ${percent(part.value, sum)}`).join(", ");
  return el("div", {}, el("h4", {}, title), radarChart(`${title}: ${figures}`, parts, sum || 1, colour),
    rest > 0 && note(`All others: ${percent(rest, sum)}`));
}

/** @param {HTMLElement} profile @param {Totals} resource */
function drawProfile(profile, resource) {
  const partners = radarOf(report.partners, resource, resourceName);
  partners.parts.push({ name: "End", value: resource.ends });
  partners.sum += resource.ends;
  releaseCharts(profile);
  fill(profile, el("h3", {}, resource.name), columns(
    nodeFacts(resource),
    radarFigure("Hands work to", partners, BLUE),
    radarFigure("Performs", radarOf(report.tasks, resource, activityName), ORANGE)));
}

function workload() {
  const top = busiest.slice(0, BARS);
  const work = { name: "Work time", values: top.map((resource) => resource.work), colour: ORANGE, show: duration, seconds: true, secondAxis: true };
  const events = { name: "Events", values: top.map((resource) => resource.events), colour: BLUE };
  return card(hasWork ? "Events and work time" : "Events",
    barChart("The busiest resources", top.map((resource) => resource.name), hasWork ? [events, work] : [events]),
    busiest.length > BARS && note(`The ${BARS} resources with the most events.`),
    !hasWork && note("There are no work times, because no event of a resource ends later than it starts."));
}

/** @param {(resource: Totals) => void} choose */
const roster = (choose) =>
  card("All resources",
    table("Resources", [
      { title: "Resource", value: (resource) => resource.name, show: (name, resource) => action(name, () => choose(resource)) },
      { title: "Events", value: (resource) => resource.events, bar: BLUE },
      { title: "Cases", value: (resource) => resource.cases },
      hasWork && { title: "Work time", value: (resource) => resource.work, show: duration, bar: ORANGE },
    ], busiest, BARS),
    report.resources.omitted > 0 && note(`This page leaves out ${counted(report.resources.omitted, "resource")} with few events. tables/resources.csv has them all.`));

/** @param {HTMLElement} root */
function draw(root) {
  const profile = el("div", { class: "profile" });
  /** @param {Totals} resource */
  function choose(resource) {
    drawProfile(profile, resource);
    profile.scrollIntoView({ block: "nearest" });
  }
  if (links.length) drawNetwork(root, (resource) => drawProfile(profile, resource));
  root.append(
    el("section", { class: "card has-search", "aria-label": "One resource" }, search("Find a resource", () => busiest, choose), profile),
    columns(workload(), roster(choose)));
  drawProfile(profile, busiest[0]);
  drawNetworks(root);
}

/** @type {import("page/main.js").View} */
export const view = { id: "people", title: "People", offered: busiest.length > 0, draw };
