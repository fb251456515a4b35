// The layered layout, from Start at the top to End at the bottom. dagre decides the layers and their order.
import { looseEnds, shapingEdges } from "page/graph/flow.js";
import { placeLabels } from "page/graph/labels.js";
import { attach, curve, stack, widen } from "page/graph/routes.js";
import { EDGE_FONT_SIZE, arc, boundsOf, measure, textWidth, withTexts, zoomToFit } from "page/graph/scene.js";
import { loneNodes, shelve } from "page/graph/shelf.js";
import { straighten } from "page/graph/straighten.js";
import { descending, groupBy, maxOf } from "page/lists.js";

/** @import {Graph, GraphEdge, PlacedEdge, PlacedNode, Point, Scene, Size} from "page/graph/scene.js" */
/** @import {Oriented} from "page/graph/flow.js" */
/** @import {Place, Route} from "page/graph/routes.js" */

/**
 * @typedef {() => {places: Map<string, Place>, routes: Route[]}} Arrangement gives a fresh copy each time
 *
 * @typedef {object} Style
 * @property {boolean} compact flat nodes
 * @property {number} room for a name on one line, in characters
 * @property {number} gap between layers
 * @property {number} merit it is preferred to a style that allows a zoom this much larger
 */

/** @type {Style[]} */
const STYLES = [
  { compact: false, room: 15, gap: 30, merit: 1.1 },
  { compact: false, room: 28, gap: 30, merit: 1.12 },
  { compact: true, room: 48, gap: 21, merit: 1 },
];
/** Trying every style takes too long for a graph with more edges. */
const FEW_EDGES = 120;
const LONGEST_NAME = 72;
const GOOD_ZOOM = 1;
const MOST_EXTRA_GAP = 30;
const LOOP_REACH = 24;
const NODE_MARGIN = 12;
const EDGE_MARGIN = 9;

/** @param {GraphEdge} edge */
const labelWidth = (edge) => (edge.label ? textWidth(edge.label, EDGE_FONT_SIZE) + 6 : 0);

/** @param {Graph} graph @param {string} id */
const loopReach = (graph, id) =>
  maxOf(graph.edges.filter((edge) => edge.source === id && edge.target === id), (edge) => LOOP_REACH + labelWidth(edge));

/** @param {PlacedNode} node @param {GraphEdge} edge @returns {PlacedEdge} */
function loop(node, edge) {
  const side = node.x + node.width / 2;
  const half = Math.min(node.height / 2 - 5, 9);
  const corners = [[0, -half], [LOOP_REACH, -half - 4], [LOOP_REACH, half + 4], [0, half]];
  const points = corners.map(([across, down]) => ({ x: side + across, y: node.y + down }));
  return { ...edge, points, labelAt: { x: side + LOOP_REACH + 2 + labelWidth(edge) / 2, y: node.y } };
}

/** @param {Graph} graph @returns {Arrangement} */
function arrange(graph) {
  const shaping = shapingEdges(graph);
  const heaviest = maxOf(graph.edges, (edge) => edge.weight ?? 1) || 1;
  const weightOf = (/** @type {GraphEdge} */ edge) => 1 + Math.round((20 * (edge.weight ?? 1)) / heaviest);
  const layout = new dagre.graphlib.Graph({ multigraph: true });
  // Nodes of no height, a unit apart, make a node's y its layer. Edges have a point at each half of a layer.
  layout.setGraph({ nodesep: 2 * NODE_MARGIN, ranksep: 1 });
  for (const { id } of graph.nodes) layout.setNode(id, { width: 120, height: 1e-6 });
  for (const { edge, upper, lower } of shaping) layout.setEdge(upper, lower, { weight: weightOf(edge) }, edge.id);
  for (const [upper, lower] of looseEnds(graph, shaping)) layout.setEdge(upper, lower, { weight: 1 });
  dagre.layout(layout);

  /** @param {Point} point @returns {Place} */
  const placeAt = ({ x, y }) => ({ x, layer: Math.round(y), left: EDGE_MARGIN, right: EDGE_MARGIN, ties: [] });
  /** @param {Oriented} oriented @param {Map<string, Place>} places @returns {Route} */
  function routeOf({ edge, upper, lower }, places) {
    const passes = /** @type {Point[]} */ (layout.edge(upper, lower, edge.id).points).slice(1, -1).filter((_, i) => i % 2).map(placeAt);
    const stops = /** @type {Place[]} */ ([places.get(upper), ...passes, places.get(lower)]);
    stops.slice(1).forEach((to, i) => {
      const weight = weightOf(edge) * (i > 0 && i < passes.length ? 6 : passes.length ? 0.5 : 1);
      stops[i].ties.push({ to, weight });
      to.ties.push({ to: stops[i], weight });
    });
    if (passes.length) passes[Math.floor(passes.length / 2)].right += labelWidth(edge);
    return { edge, upper, lower, places: stops, xs: [] };
  }
  return () => {
    const places = new Map(graph.nodes.map(({ id }) => [id, placeAt(layout.node(id))]));
    return { places, routes: shaping.map((oriented) => routeOf(oriented, places)) };
  };
}

/** Places the arranged nodes, and the edges that have a route. @param {Graph} graph @param {Arrangement} arrangement @param {Style} style */
function placeLayers(graph, arrangement, style) {
  const { places, routes } = arrangement();
  const byLayer = groupBy([...new Set([...places.values(), ...routes.flatMap((route) => route.places)])], (place) => place.layer);
  const layers = Array.from({ length: maxOf([...byLayer.keys()], Number) + 1 }, (_, layer) => byLayer.get(layer) ?? []);
  const placeOf = (/** @type {string} */ id) => /** @type {Place & {node: PlacedNode}} */ (places.get(id));
  const nodesByLayer = groupBy([...places.values()], (place) => place.layer);
  const isCrowded = (/** @type {string} */ id) => (nodesByLayer.get(placeOf(id).layer)?.length ?? 0) > 2;

  const nodes = graph.nodes.filter(({ id }) => places.has(id))
    .map((node) => measure(node, style.compact, isCrowded(node.id) ? Math.min(style.room, 24) : style.room));
  for (const node of nodes) {
    widen(node, routes);
    const half = node.width / 2 + NODE_MARGIN;
    Object.assign(placeOf(node.id), { node, left: half, right: half + loopReach(graph, node.id) });
  }
  straighten(layers);
  for (const node of nodes) node.x = placeOf(node.id).x;

  for (const route of routes) route.xs = route.places.map((place) => place.x);
  for (const [id, leaving] of groupBy(routes, (route) => route.upper)) attach(placeOf(id).node, leaving, true);
  for (const [id, arriving] of groupBy(routes, (route) => route.lower)) attach(placeOf(id).node, arriving, false);
  const bands = stack(layers, routes, style);
  for (const node of nodes) node.y = (bands[placeOf(node.id).layer].top + bands[placeOf(node.id).layer].bottom) / 2;
  return { nodes, routed: new Map(routes.map((route) => [route.edge, curve(route, bands)])), layerCount: layers.length };
}

/** A whole scene, but for the labels of its `routed` edges. @param {Graph} graph @param {Arrangement} arrangement @param {Style} style */
function draft(graph, arrangement, style) {
  const { nodes, routed, layerCount } = placeLayers(graph, arrangement, style);
  const reach = (/** @type {PlacedNode} */ node) => loopReach(graph, node.id);
  const lone = loneNodes(graph).map((node) => measure(node, style.compact, Math.min(style.room, 24)));
  const inner = boundsOf({ nodes, edges: [...routed.values()] });
  shelve(lone, { ...inner, right: inner.right + maxOf(nodes, reach) }, reach);

  const byId = new Map([...nodes, ...lone].map((node) => [node.id, node]));
  const edges = graph.edges.map((edge) => {
    const [from, to] = /** @type {PlacedNode[]} */ ([byId.get(edge.source), byId.get(edge.target)]);
    return from === to ? loop(from, edge) : (routed.get(edge) ?? { ...edge, points: arc(from, to) });
  });
  const scene = { nodes: [...byId.values()], edges };
  return { style, scene, layerCount, routed: [...routed.values()], bounds: boundsOf(scene) };
}

/** In the style that reads best in `frame`, with spare height shared among the layers. @param {Graph} named @param {Size} frame @returns {Scene} */
export function layered(named, frame) {
  const graph = withTexts(named, LONGEST_NAME);
  const lone = new Set(loneNodes(graph));
  const arrangement = arrange({ ...graph, nodes: graph.nodes.filter((node) => !lone.has(node)) });
  const drafts = STYLES.slice(0, graph.edges.length > FEW_EDGES ? 1 : undefined).map((style) => draft(graph, arrangement, style));
  const zoomOf = (/** @type {Size} */ size) => Math.min(zoomToFit(size, frame), GOOD_ZOOM);
  const [best] = descending(drafts, ({ bounds, style }) => zoomOf(bounds) * style.merit);
  const spare = (frame.height / zoomOf(best.bounds) - best.bounds.height) / best.layerCount;
  const { scene, routed } = spare < 1 ? best : draft(graph, arrangement, { ...best.style, gap: best.style.gap + Math.min(spare, MOST_EXTRA_GAP) });
  placeLabels(scene, routed);
  return scene;
}
