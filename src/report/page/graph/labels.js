// Puts each edge's label beside its line, where it covers the least.
import { EDGE_FONT_SIZE, EDGE_WIDTH, curvesOf, textWidth } from "page/graph/scene.js";
import { descending, sumOf } from "page/lists.js";

/** @import {PlacedEdge, Point, Scene} from "page/graph/scene.js" */

/** @typedef {Point & {width: number, height: number}} Box */

const CELL = 4;
/** For each cell under a label, and for each near it that has another edge's line, to which it might seem to belong. */
const COST = { line: 3, taken: 40, stranger: 1.5 };
const NEAR = 7;
/** A label that would cover more than this is left out. Its figure is a click away. */
const WORST_COST = 90;
const PLACES = [0.5, 0.42, 0.58, 0.33, 0.67, 0.24, 0.76, 0.15, 0.85];

/** Points along the edge, about a cell apart. @param {PlacedEdge} edge @returns {Point[]} */
const samples = (edge) =>
  curvesOf(edge.points).flatMap(([from, control, to]) => {
    const length = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / CELL);
    return Array.from({ length }, (_, i) => {
      const t = i / length;
      const along = (/** @type {"x" | "y"} */ axis) => (1 - t) ** 2 * from[axis] + 2 * t * (1 - t) * control[axis] + t ** 2 * to[axis];
      return { x: along("x"), y: along("y") };
    });
  });

/** @param {Point} point */
const cellAt = ({ x, y }) => Math.round(y / CELL) * 65536 + Math.round(x / CELL);

/** @param {Box} box */
function cellsOf({ x, y, width, height }) {
  const cells = [];
  for (let down = -height / 2; down <= height / 2; down += CELL) {
    for (let across = -width / 2; across <= width / 2; across += CELL) cells.push(cellAt({ x: x + across, y: y + down }));
  }
  return cells;
}

/** @param {PlacedEdge} edge */
const sizeOf = (edge) => ({ width: textWidth(edge.label ?? "", EDGE_FONT_SIZE), height: EDGE_FONT_SIZE - 2 });

/** On either side of the line, the best first. @param {PlacedEdge} edge @param {Point[]} line @returns {Box[]} */
function candidates(edge, line) {
  const size = sizeOf(edge);
  return PLACES.flatMap((place) => {
    const at = Math.min(Math.floor(place * line.length), line.length - 2);
    const [from, to] = [line[at], line[at + 1]];
    const angle = Math.atan((from.x - to.x) / (to.y - from.y));
    const [nx, ny] = [Math.cos(angle), Math.sin(angle)];
    const distance = (nx * size.width + Math.abs(ny) * size.height + (edge.width ?? EDGE_WIDTH)) / 2 + 4;
    return [distance, -distance].map((away) => ({ ...size, x: from.x + nx * away, y: from.y + ny * away }));
  });
}

/** Sets `labelAt` of the edges that find room, the heaviest first. @param {Scene} scene @param {PlacedEdge[]} edges of it */
export function placeLabels(scene, edges) {
  const loops = scene.edges.filter((edge) => edge.source === edge.target);
  const lines = new Map([...edges, ...loops].map((edge) => [edge, samples(edge)]));
  /** @type {Map<number, number>} */
  const costs = new Map();
  /** @type {Map<number, PlacedEdge>} */
  const owners = new Map();
  for (const [edge, line] of lines) {
    for (const cell of line.map(cellAt)) {
      costs.set(cell, COST.line);
      owners.set(cell, edge);
    }
  }
  /** @param {Box} box @param {PlacedEdge} edge */
  const priceOf = (box, edge) =>
    sumOf(cellsOf(box), (cell) => costs.get(cell) ?? 0) +
    sumOf(cellsOf({ ...box, width: box.width + 2 * NEAR, height: box.height + 2 * NEAR }), (cell) => ((owners.get(cell) ?? edge) === edge ? 0 : COST.stranger));
  /** @param {Box} box */
  const take = (box) => cellsOf(box).forEach((cell) => costs.set(cell, COST.taken));
  for (const node of scene.nodes) take({ ...node, width: node.width + 3 * CELL });
  for (const loop of loops) if (loop.labelAt) take({ ...loop.labelAt, ...sizeOf(loop) });

  for (const edge of descending(edges, ({ weight = 1 }) => weight)) {
    const line = lines.get(edge) ?? [];
    if (!edge.label || line.length < 2) continue;
    const priced = candidates(edge, line).map((box, rank) => ({ box, cost: priceOf(box, edge) + rank / 4 }));
    const { box, cost } = priced.reduce((best, next) => (next.cost < best.cost ? next : best));
    if (cost > WORST_COST) continue;
    edge.labelAt = { x: box.x, y: box.y };
    take({ ...box, width: box.width + 3 * CELL });
  }
}
