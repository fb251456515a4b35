// The networks of --network, which the People view shows below the handovers.
import { BLUE, FREQUENCY } from "page/colours.js";
import { choice, slider } from "page/controls.js";
import { card, el, facts, fill, note, release, tally } from "page/dom.js";
import { count, counted, fraction, percent } from "page/format.js";
import { byName } from "page/graph/pointer.js";
import { ring } from "page/graph/ring.js";
import { Stage } from "page/graph/stage.js";
import { descending } from "page/lists.js";
import { derived, linkId, report, sizeOf } from "page/report.js";
import { table } from "page/table.js";
import { findableResources } from "page/views/handovers.js";

/** @import {Graph} from "page/graph/scene.js" */
/** @import {Link, Table} from "page/report.js" */

/** @typedef {Link & {names: [string, string], value: number}} Relation */

const FIRST_DRAWN = 60;

const KINDS = [
  {
    key: "together", name: "Working together", file: "working-together", directed: false,
    counts: "Cases", measures: "Share of cases", show: (/** @type {number} */ share) => percent(share),
    meaning: "A line joins two resources that have events in the same case.",
  },
  {
    key: "subcontracting", name: "Subcontracting", file: "subcontracting", directed: true,
    counts: "Times", measures: "Per case", show: fraction,
    meaning: "An arrow means that one resource hands work to another, and gets it straight back.",
  },
  {
    key: "similar", name: "Similar activities", file: "similar-activities", directed: false,
    counts: "Common activities", measures: "Correlation", show: fraction,
    meaning: "A line joins two resources that share their events among the activities alike.",
  },
];

/** @param {string} key */
export const tableOfNetwork = (key) => KINDS.find((kind) => kind.key === key)?.file ?? key;

const networks = derived(() => KINDS.filter(({ key }) => key in report.sections).map((kind) => {
  const relations = /** @type {Table<Relation>} */ (report.sections[kind.key]);
  return { ...kind, size: sizeOf(relations), relations: descending(relations.rows, (relation) => relation.value) };
}));

/** @typedef {ReturnType<typeof networks>[number]} Network */

/** @param {Relation[]} relations @returns {Map<number, string>} */
const namesIn = (relations) => new Map(relations.flatMap(({ source, target, names: [from, to] }) => [[source, from], [target, to]]));

/** A network may have resources that the page otherwise leaves out. */
const everyone = derived(() => {
  const names = new Map([...report.resources.rows.map(({ id, name }) => /** @type {const} */ ([id, name])), ...namesIn(networks().flatMap((network) => network.relations))]);
  return [...names].map(([id, name]) => ({ id, name }));
});

const POINTER = byName({ node: "member", from: "pair-from", to: "pair-to" }, everyone);

/** @param {Network} network @param {Relation} relation */
const titleOf = (network, { names }) => names.join(network.directed ? " → " : " and ");

/** @param {Network} network @param {Relation[]} drawn @returns {Graph} */
function graphOf(network, drawn) {
  const strongest = (drawn.find(({ source, target }) => source !== target) ?? drawn[0])?.value;
  return {
    nodes: [...namesIn(drawn)].map(([id, name]) => ({ id: String(id), shape: "circle", name, size: 14, fill: FREQUENCY.node(0.6) })),
    edges: drawn.map((relation) => {
      const share = Math.min(relation.value / strongest, 1) ** 2;
      return {
        id: linkId(relation), source: String(relation.source), target: String(relation.target), weight: relation.value,
        width: 1 + 2 * share, colour: FREQUENCY.edge(0.7 * share), undirected: !network.directed,
      };
    }),
  };
}

/** The relations of the resource or the pair that is chosen. @param {Network} network @param {string | undefined} id */
const relationsOf = (network, id) =>
  network.relations.filter((relation) => linkId(relation) === id || String(relation.source) === id || String(relation.target) === id);

/** @param {Network} network @param {string | undefined} id */
function detailsOf(network, id) {
  const relations = relationsOf(network, id);
  const member = everyone().find((resource) => String(resource.id) === id);
  if (member) {
    return [el("h3", {}, member.name), relations.length
      ? tally(relations.slice(0, 8).map((relation) => [titleOf(network, relation), network.show(relation.value)]))
      : note(`This resource is in none of the ${counted(network.relations.length, "strongest pair")} that this page holds. tables/${network.file}.csv has all.`)];
  }
  const [relation] = relations;
  if (!relation) return [note("Click a resource or a pair for its figures.")];
  return [el("h3", {}, titleOf(network, relation)), facts([network.counts, count(relation.count)], [network.measures, network.show(relation.value)])];
}

/** @param {Network} network */
const listOf = (network) =>
  card(`${network.name}: the strongest pairs`,
    table(network.name, [
      { title: "Resources", value: (relation) => titleOf(network, relation) },
      { title: network.counts, value: (relation) => relation.count },
      { title: network.measures, value: (relation) => relation.value, show: (value) => network.show(value), bar: BLUE },
    ], network.relations, 10),
    note(`tables/${network.file}.csv has all ${counted(network.size, "pair")}.`));

/** Adds nothing if the run had no --network. @param {HTMLElement} root @returns {import("page/main.js").Update} */
export function drawNetworks(root) {
  if (!networks().length) return () => {};
  const list = el("div");
  const kind = choice("Network", "network", networks(), networks()[0], POINTER.patch(undefined));
  const strongest = slider("Strongest pairs", "pairs", 1);
  const findable = () => ({ ...findableResources(), items: everyone() });
  const stage = new Stage({ title: "Other networks", pointer: POINTER, findable, controls: [kind.element, strongest.element] });
  root.append(stage.element, list);
  /** @type {Network | undefined} */
  let listed;

  return () => {
    const [network, chosen] = [kind.value(), POINTER.read()];
    const first = network.relations.slice(0, strongest.within(FIRST_DRAWN, network.relations.length));
    const own = relationsOf(network, chosen);
    const drawn = own.some((relation) => first.includes(relation)) ? first : [...first, ...own.slice(0, 8)];
    strongest.describe(`${count(drawn.length)} of ${count(network.size)}`);
    stage.show({
      graph: graphOf(network, drawn),
      layout: ring,
      subject: `${network.name}. Measure: ${network.measures}`,
      legend: [`${network.meaning} A wider one is stronger.`],
      details: detailsOf(network, chosen),
    });
    if (network === listed) return;
    listed = network;
    release(list);
    fill(list, listOf(network));
  };
}
