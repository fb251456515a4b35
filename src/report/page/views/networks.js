// The networks of --network, which the People view shows below the handovers.
import { BLUE, FREQUENCY } from "page/colours.js";
import { choice, slider } from "page/controls.js";
import { card, el, facts, fill, note } from "page/dom.js";
import { count, counted, fraction, percent } from "page/format.js";
import { GraphCanvas, stage } from "page/graph/canvas.js";
import { ring } from "page/graph/ring.js";
import { descending } from "page/lists.js";
import { linkId, report, sizeOf } from "page/report.js";
import { table } from "page/table.js";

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

const networks = KINDS.filter(({ key }) => key in report.sections).map((kind) => {
  const relations = /** @type {Table<Relation>} */ (report.sections[kind.key]);
  return { ...kind, size: sizeOf(relations), relations: descending(relations.rows, (relation) => relation.value) };
});

/** @typedef {(typeof networks)[number]} Network */

/** @param {Network} network @param {Relation} relation */
const titleOf = (network, { names }) => names.join(network.directed ? " → " : " and ");

/** @param {Network} network @param {Relation[]} drawn @returns {Graph} */
function graphOf(network, drawn) {
  const names = new Map(drawn.flatMap(({ source, target, names: [from, to] }) => [[source, from], [target, to]]));
  const strongest = (drawn.find(({ source, target }) => source !== target) ?? drawn[0])?.value;
  return {
    nodes: [...names].map(([id, name]) => ({ id: String(id), shape: "circle", name, size: 14, fill: FREQUENCY.node(0.6) })),
    edges: drawn.map((relation) => {
      const share = Math.min(relation.value / strongest, 1) ** 2;
      return {
        id: linkId(relation), source: String(relation.source), target: String(relation.target), weight: relation.value,
        width: 1 + 2 * share, colour: FREQUENCY.edge(0.7 * share), undirected: !network.directed,
      };
    }),
  };
}

/** @param {Network} network @param {string | undefined} id */
function detailsOf(network, id) {
  const relation = network.relations.find((candidate) => linkId(candidate) === id);
  if (!relation) return [note(`${network.meaning} Click one for its figures.`)];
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

/** Adds nothing if the run had no --network. @param {HTMLElement} root */
export function drawNetworks(root) {
  if (!networks.length) return;
  const details = el("div", { class: "details", "aria-live": "polite" });
  const list = el("div");
  const kind = choice("Network", networks, change);
  const strongest = slider("Strongest pairs", { min: 1, max: Math.max(...networks.map(({ relations }) => relations.length)), value: FIRST_DRAWN }, update);
  const canvas = new GraphCanvas({ label: "Network of resources", onChoose: (id) => fill(details, ...detailsOf(kind.value(), id)) });

  function update() {
    const network = kind.value();
    const drawn = network.relations.slice(0, strongest.value());
    strongest.describe(`${count(drawn.length)} of ${count(network.size)}`);
    canvas.show(graphOf(network, drawn), ring);
  }
  function change() {
    canvas.chosen = undefined;
    fill(list, listOf(kind.value()));
    update();
  }
  root.append(stage(canvas, el("h2", {}, "Other networks"), kind.element, strongest.element, details), list);
  change();
}
