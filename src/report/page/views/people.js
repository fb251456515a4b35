// Who hands work to whom, how much each does, and one resource at close range.
import { barChart, radarChart } from "page/charts.js";
import { BLUE, ORANGE } from "page/colours.js";
import { card, columns, el, fill, note, release, tally } from "page/dom.js";
import { countAndShare, counted, duration } from "page/format.js";
import { endsOf } from "page/graph/pointer.js";
import { nodeFacts } from "page/graph/process.js";
import { sumOf } from "page/lists.js";
import { keepOrDropColumn, withResource } from "page/live/drill.js";
import { activityName, report, resourceName, resources } from "page/report.js";
import { search } from "page/search.js";
import { go, link } from "page/state.js";
import { table } from "page/table.js";
import { RESOURCE_POINTER, busiestResources, drawHandovers, findableResources, linksFrom } from "page/views/handovers.js";
import { drawNetworks, tableOfNetwork } from "page/views/networks.js";

/** @import {Totals} from "page/report.js" */

const BARS = 15;

const hasWork = () => report.resources.rows.some((resource) => resource.work > 0);

/** @param {string} resource its name */
const profileLink = (resource) => link("people", { resource, at: "profile" }, resource);

/** A radar chart, and its figures as a list. @param {string} title @param {(import("page/charts.js").Part & {entry?: Node})[]} parts @param {number} sum @param {string} colour */
function shares(title, parts, sum, colour) {
  const rest = sum - sumOf(parts, (part) => part.value);
  const listed = [...parts, { name: "All others", value: rest, entry: undefined }].filter((part) => part.value > 0);
  return el("section", { "aria-label": title }, el("h4", {}, title), radarChart(title, parts, sum || 1, colour),
    tally(listed.map(({ name, value, entry }) => [entry ?? name, countAndShare(value, sum)])));
}

/** @param {Totals} resource */
function profileOf(resource) {
  const [partners, tasks] = [linksFrom(report.partners, resource.id), linksFrom(report.tasks, resource.id)];
  const takers = partners.links.map(({ target, count }) =>
    ({ name: resourceName(target), value: count, entry: resources.has(target) ? profileLink(resourceName(target)) : undefined }));
  return [el("h3", {}, resource.name), columns(
    nodeFacts(resource),
    shares("Hands work to", [...takers, { name: "End", value: resource.ends }], partners.sum + resource.ends, BLUE),
    shares("Performs", tasks.links.map(({ target, count }) => ({ name: activityName(target), value: count })), tasks.sum, ORANGE))];
}

/** Of the resource that is chosen, or else the busiest. @param {HTMLElement} root @returns {import("page/main.js").Update} */
function drawProfile(root) {
  const profile = el("div", { class: "profile" });
  const finder = search("Find a resource", findableResources, ({ name }) => go("people", { resource: name, at: "profile" }));
  root.append(el("section", { class: "card has-search", "aria-label": "One resource", "data-anchor": "profile" }, finder, profile));
  /** @type {Totals | undefined} */
  let shown;
  return () => {
    const resource = endsOf(RESOURCE_POINTER.read()).map((id) => resources.get(id)).find(Boolean) ?? busiestResources()[0];
    if (resource === shown) return;
    shown = resource;
    release(profile);
    fill(profile, ...profileOf(resource));
  };
}

function workload() {
  const top = busiestResources().slice(0, BARS);
  const work = { name: "Work time", values: top.map((resource) => resource.work), colour: ORANGE, show: duration, seconds: true, secondAxis: true };
  const events = { name: "Events", values: top.map((resource) => resource.events), colour: BLUE };
  return card(hasWork() ? "Events and work time" : "Events",
    barChart("The busiest resources", top.map((resource) => resource.name), hasWork() ? [events, work] : [events]),
    resources.size > BARS && note(`The ${BARS} resources with the most events.`),
    !hasWork() && note("There are no work times, because no event of a resource ends later than it starts."));
}

const roster = () =>
  card("All resources",
    table("Resources", [
      { title: "Resource", value: (resource) => resource.name, show: profileLink },
      { title: "Events", value: (resource) => resource.events, bar: BLUE },
      { title: "Cases", value: (resource) => resource.cases },
      hasWork() && { title: "Work time", value: (resource) => resource.work, show: duration, bar: ORANGE },
      keepOrDropColumn((resource) => withResource(resource.name)),
    ], busiestResources(), BARS),
    report.resources.omitted > 0 && note(`This page leaves out ${counted(report.resources.omitted, "resource")} with few events. tables/resources.csv has them all.`));

/** @param {HTMLElement} root */
function draw(root) {
  const updates = [drawHandovers(root), drawProfile(root)];
  root.append(columns(workload(), roster()));
  updates.push(drawNetworks(root));
  return () => updates.forEach((update) => update());
}

const obstacle = () => !resources.size && "No event names who did it. If a column of the log says so, name it with --resource.";

/** @type {import("page/main.js").View} */
export const view = {
  id: "people",
  title: "People",
  parts: () => ["people"],
  asks: { entries: [{ option: "network", labels: ["Also the network"], optional: true }], tables: ([network]) => (network ? [tableOfNetwork(network.values[0])] : []) },
  obstacle,
  draw,
};
