// The layout for networks of people, which have no direction: a ring, with close colleagues side by side.
import { NODE_FONT_SIZE, arc, border, measure, textWidth, towards, withTexts } from "page/graph/scene.js";
import { clamp, descending, maxOf } from "page/lists.js";

/** @import {Graph, GraphEdge, GraphNode, PlacedNode, Scene, Size} from "page/graph/scene.js" */

const CENTRE = { x: 0, y: 0 };
/** Start and End stand this far outside the ring, in a gap of this many places. */
const BOUNDARY_DISTANCE = 70;
const BOUNDARY_GAP = 2;
const LEAST_SPACING = 28;
const NAME_MARGIN = 12;
const LONGEST_NAME = 26;

/** @param {GraphNode} node */
const nameOf = (node) => node.text ?? node.name;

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

/** With its name outside the ring. @param {GraphNode} node @param {number} angle @param {number} radius @param {boolean} level or else along the radius */
function onRing(node, angle, radius, level) {
  const distance = node.shape === "circle" ? radius : radius + BOUNDARY_DISTANCE;
  const placed = { ...measure(node, true), x: distance * Math.cos(angle), y: distance * Math.sin(angle) };
  if (node.shape !== "circle") return placed;
  const name = nameOf(node);
  const length = textWidth(name, NODE_FONT_SIZE);
  const depth = level ? Math.abs(Math.cos(angle)) * length + Math.abs(Math.sin(angle)) * NODE_FONT_SIZE : length;
  const middle = towards(CENTRE, placed, radius + placed.width / 2 + 22 + depth / 2);
  return { ...placed, lines: [name], outside: { ...middle, angle: level ? 0 : Math.atan(Math.tan(angle)) } };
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

/** Start is on the left and End on the right. @param {Graph} named @param {Size} frame @returns {Scene} */
export function ring(named, frame) {
  const graph = withTexts(named, LONGEST_NAME);
  const isBoundary = (/** @type {GraphNode} */ node) => node.shape === "start" || node.shape === "end";
  const people = neighbourly(graph.nodes.filter((node) => !isBoundary(node)), graph.edges);
  const gap = graph.nodes.some(isBoundary) ? BOUNDARY_GAP : 0;
  const half = Math.ceil(people.length / 2);
  const step = Math.PI / (half + gap);
  const longest = maxOf(people, (node) => textWidth(nameOf(node), NODE_FONT_SIZE));
  const radius = Math.max(clamp(Math.min(frame.width, frame.height) / 2 - longest - 36, 150, 300), LEAST_SPACING / step);
  const level = longest + NAME_MARGIN < radius * step;
  const angleOf = (/** @type {number} */ i) => Math.PI + step * (i + 0.5 + (i < half ? 0.5 : 1.5) * gap);
  const nodes = new Map([
    ...graph.nodes.filter(isBoundary).map((node) => onRing(node, node.shape === "start" ? Math.PI : 0, radius, level)),
    ...people.map((node, i) => onRing(node, angleOf(i), radius, level)),
  ].map((node) => [node.id, node]));
  const nodeOf = (/** @type {string} */ id) => /** @type {PlacedNode} */ (nodes.get(id));
  const edges = graph.edges.map((edge) => ({
    ...edge,
    points: edge.source === edge.target ? loop(nodeOf(edge.source)) : chord(nodeOf(edge.source), nodeOf(edge.target)),
  }));
  return { nodes: [...nodes.values()], edges };
}
