// The layout for networks of people, which have no direction: a ring, with close colleagues side by side.
import { shorten } from "page/format.js";
import { NODE_FONT_SIZE, arc, border, measure, textWidth, towards } from "page/graph/scene.js";
import { descending } from "page/lists.js";

/** @import {Graph, GraphEdge, GraphNode, PlacedNode, Scene} from "page/graph/scene.js" */

const CENTRE = { x: 0, y: 0 };

/** Joins chains of nodes end to end along the heaviest edges. @param {GraphNode[]} nodes @param {GraphEdge[]} edges */
function neighbourly(nodes, edges) {
  const chains = new Map(nodes.map((node) => [node.id, [node]]));
  for (const { source, target } of descending(edges, (edge) => edge.weight ?? 1)) {
    const [first, second] = [chains.get(source), chains.get(target)];
    if (!first || !second || first === second) continue;
    if (first.findIndex((node) => node.id === source) < first.length / 2) first.reverse();
    if (second.findIndex((node) => node.id === target) >= second.length / 2) second.reverse();
    first.push(...second);
    for (const node of second) chains.set(node.id, first);
  }
  return [...new Set(chains.values())].flat();
}

/** With its name pointing away from the centre. @param {GraphNode} node @param {number} angle @param {number} radius */
function onRing(node, angle, radius) {
  const placed = { ...measure(node, true), x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
  if (node.shape !== "circle") return placed;
  const name = shorten(node.name, 26);
  const middle = towards(CENTRE, placed, radius + placed.width / 2 + 24 + textWidth(name, NODE_FONT_SIZE) / 2);
  return { ...placed, lines: [name], outside: { ...middle, angle: Math.atan(Math.tan(angle)) } };
}

/** A loop on the outer side. @param {PlacedNode} node */
function loop(node) {
  const reach = node.width / 2 + 20;
  const corners = [-10 / reach, 10 / reach].map((turn) => {
    const angle = Math.atan2(node.y, node.x) + turn * 1.2;
    return { x: node.x + reach * Math.cos(angle), y: node.y + reach * Math.sin(angle) };
  });
  return [border(node, corners[0]), ...corners, border(node, corners[1])];
}

/** Bent towards the centre, to clear the nodes between its ends. @param {PlacedNode} from @param {PlacedNode} to */
function chord(from, to) {
  const [, bend] = arc(from, to);
  const pull = Math.hypot(from.x - to.x, from.y - to.y) < 120 ? 0.72 : 0.5;
  const control = { x: bend.x * pull, y: bend.y * pull };
  return [border(from, control), control, border(to, control)];
}

/** Start is on the left and End on the right. @param {Graph} graph @returns {Scene} */
export function ring(graph) {
  const withShape = (/** @type {string} */ shape) => graph.nodes.filter((node) => node.shape === shape);
  const people = neighbourly(graph.nodes.filter((node) => node.shape !== "start" && node.shape !== "end"), graph.edges);
  const half = Math.ceil(people.length / 2);
  const order = [...withShape("start"), ...people.slice(0, half), ...withShape("end"), ...people.slice(half)];
  const radius = Math.max(170, (order.length * 28) / (2 * Math.PI));
  const nodes = new Map(order.map((node, i) => [node.id, onRing(node, Math.PI * (1 + (2 * i) / order.length), radius)]));
  const nodeOf = (/** @type {string} */ id) => /** @type {PlacedNode} */ (nodes.get(id));
  const edges = graph.edges.map((edge) => ({
    ...edge,
    points: edge.source === edge.target ? loop(nodeOf(edge.source)) : chord(nodeOf(edge.source), nodeOf(edge.target)),
  }));
  return { nodes: [...nodes.values()], edges };
}
