// Puts each edge's label beside its line, where it covers the least.
import { EDGE_FONT_SIZE, EDGE_WIDTH, curvesOf, textWidth } from "page/graph/scene.js";
import { descending } from "page/lists.js";

/** @import {PlacedEdge, Point, Scene} from "page/graph/scene.js" */

/** @typedef {Point & {width: number, height: number}} Box */

const CELL = 4;
const COST = { line: 1, taken: 40 };
/** A label that would cover more than this is left out. Its figure is a click away. */
const WORST_COST = 100;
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

/** On either side of the line, the best first. @param {PlacedEdge} edge @param {Point[]} line @returns {Box[]} */
function candidates(edge, line) {
  const size = { width: textWidth(edge.label ?? "", EDGE_FONT_SIZE), height: EDGE_FONT_SIZE - 2 };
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
  const lines = new Map(edges.map((edge) => [edge, samples(edge)]));
  /** @type {Map<number, number>} */
  const costs = new Map();
  for (const line of lines.values()) for (const point of line) costs.set(cellAt(point), COST.line);
  /** @param {Box} box */
  const take = (box) => cellsOf(box).forEach((cell) => costs.set(cell, COST.taken));
  scene.nodes.forEach(take);

  for (const edge of descending(edges, ({ weight = 1 }) => weight)) {
    const line = lines.get(edge) ?? [];
    if (!edge.label || line.length < 2) continue;
    const priced = candidates(edge, line).map((box, rank) => ({ box, cost: cellsOf(box).reduce((sum, cell) => sum + (costs.get(cell) ?? 0), rank / 4) }));
    const { box, cost } = priced.reduce((best, next) => (next.cost < best.cost ? next : best));
    if (cost > WORST_COST) continue;
    edge.labelAt = { x: box.x, y: box.y };
    take({ ...box, width: box.width + 2 * CELL });
  }
}
