// The layered layout, from Start at the top to End at the bottom. dagre places the nodes and routes the edges.
import { shapingEdges } from "page/graph/flow.js";
import { EDGE_FONT_SIZE, arc, arrowSize, border, measure, textWidth } from "page/graph/scene.js";
import { clamp, groupBy, maxOf, sumOf } from "page/lists.js";

/** @import {Graph, GraphEdge, PlacedEdge, PlacedNode, Point, Scene} from "page/graph/scene.js" */
/** @import {Oriented} from "page/graph/flow.js" */

/** @typedef {Oriented & {points: Point[], labelAt?: Point}} Route its points run from `upper` to `lower` */

const ROOMY_NODES = 12;
const LOOP_REACH = 24;
const LABEL_GAP = 5;

/** @param {GraphEdge} edge */
const labelWidth = (edge) => (edge.label ? textWidth(edge.label, EDGE_FONT_SIZE) : 0);

/** @param {PlacedNode} node @param {GraphEdge} edge @returns {PlacedEdge} */
function loop(node, edge) {
  const { y } = node;
  const side = node.x + node.width / 2;
  const half = Math.min(node.height / 2 - 5, 9);
  const points = [{ x: side, y: y - half }, { x: side + LOOP_REACH, y: y - half - 4 }, { x: side + LOOP_REACH, y: y + half + 4 }, { x: side, y: y + half }];
  return { ...edge, points, labelAt: { x: side + LOOP_REACH + LABEL_GAP + labelWidth(edge) / 2, y } };
}

/**
 * Sets the nodes' positions.
 * @param {Map<string, PlacedNode>} nodes @param {Graph} graph @param {boolean} compact @returns {Route[]}
 */
function runDagre(nodes, graph, compact) {
  const shaping = shapingEdges(graph);
  const loops = new Map(graph.edges.filter((edge) => edge.source === edge.target).map((edge) => [edge.source, edge]));
  const heaviest = maxOf(graph.edges, (edge) => edge.weight ?? 1) || 1;
  const layout = new dagre.graphlib.Graph({ multigraph: true });
  layout.setGraph({ nodesep: 22, edgesep: 12, ranksep: compact ? 22 : 48 });
  for (const { id, width, height } of nodes.values()) {
    const ownLoop = loops.get(id);
    layout.setNode(id, { width: width + (ownLoop ? 2 * (LOOP_REACH + labelWidth(ownLoop)) : 0), height });
  }
  for (const { edge, upper, lower } of shaping) {
    const weight = 1 + Math.round((20 * (edge.weight ?? 1)) / heaviest);
    const label = edge.label ? { width: labelWidth(edge), height: 2, labelpos: "r", labeloffset: LABEL_GAP + 2 } : {};
    layout.setEdge(upper, lower, { weight, ...label }, edge.id);
  }
  dagre.layout(layout);
  for (const node of nodes.values()) Object.assign(node, { x: layout.node(node.id).x, y: layout.node(node.id).y });
  return shaping.map((oriented) => {
    const { points, x, y } = layout.edge(oriented.upper, oriented.lower, oriented.edge.id);
    return { ...oriented, points, labelAt: x === undefined ? undefined : { x, y } };
  });
}

/**
 * Spreads the routes that meet one side of a node along it, each as near to where it is going as there is room.
 * @param {PlacedNode} node @param {Route[]} routes @param {1 | -1} side the bottom or the top
 */
function attach(node, routes, side) {
  const heading = (/** @type {Route} */ { points }) => points[side > 0 ? 1 : points.length - 2];
  const setEnd = (/** @type {Route} */ { points }, /** @type {Point} */ end) => (points[side > 0 ? 0 : points.length - 1] = end);
  if (node.shape === "circle" || node.shape === "diamond") {
    for (const route of routes) setEnd(route, border(node, heading(route)));
    return;
  }
  const room = node.width - (node.shape === "box" ? 8 : 16);
  const squeeze = Math.min(room / sumOf(routes, (route) => arrowSize(route.edge) + 4), 1);
  const slot = (/** @type {Route} */ route) => (arrowSize(route.edge) + 4) * squeeze;
  let left = node.x - room / 2;
  let needed = sumOf(routes, slot);
  for (const route of routes.sort((a, b) => heading(a).x - heading(b).x)) {
    left = clamp(heading(route).x - slot(route) / 2, left, node.x + room / 2 - needed);
    setEnd(route, { x: left + slot(route) / 2, y: node.y + (side * node.height) / 2 });
    left += slot(route);
    needed -= slot(route);
  }
}

/** @param {Route} route @returns {PlacedEdge} */
function finish({ edge, upper, points, labelAt }) {
  return { ...edge, points: upper === edge.source ? points : points.reverse(), labelAt };
}

/** @param {Graph} graph @returns {Scene} */
export function layered(graph) {
  const compact = graph.nodes.length > ROOMY_NODES;
  const nodes = new Map(graph.nodes.map((node) => [node.id, measure(node, compact)]));
  const nodeOf = (/** @type {string} */ id) => /** @type {PlacedNode} */ (nodes.get(id));
  const routes = runDagre(nodes, graph, compact);
  for (const [id, leaving] of groupBy(routes, (route) => route.upper)) attach(nodeOf(id), leaving, 1);
  for (const [id, arriving] of groupBy(routes, (route) => route.lower)) attach(nodeOf(id), arriving, -1);

  const routed = new Map(routes.map((route) => [route.edge, finish(route)]));
  const edges = graph.edges.map((edge) => {
    if (edge.source === edge.target) return loop(nodeOf(edge.source), edge);
    return routed.get(edge) ?? { ...edge, points: arc(nodeOf(edge.source), nodeOf(edge.target)) };
  });
  return { nodes: [...nodes.values()], edges };
}
