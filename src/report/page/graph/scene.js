// A graph as views describe it, and as a layout places it. The canvas and the SVG export draw the same scene.
import { FONT } from "page/colours.js";
import { maxOf } from "page/lists.js";
import { shortener, wrap } from "page/names.js";

/**
 * @typedef {{x: number, y: number}} Point
 *
 * @typedef {object} GraphNode
 * @property {string} id unique among nodes and edges
 * @property {"box" | "start" | "end" | "circle" | "diamond" | "bar"} shape only a box grows with its text
 * @property {string} name
 * @property {string} [text] the name as it is drawn, which a layout sets
 * @property {string} [figure] shown with the name
 * @property {string} [fill] as #rrggbb
 * @property {boolean} [aside] a remark on the graph, which need not lead to End
 * @property {number} [size] the diameter of a circle
 *
 * @typedef {object} GraphEdge
 * @property {string} id
 * @property {string} source
 * @property {string} target
 * @property {number} [weight] heavy edges are laid out first: short, straight and forward
 * @property {string} [label]
 * @property {number} [width]
 * @property {string} [colour]
 * @property {boolean} [dashed]
 * @property {boolean} [undirected] it has no arrowhead
 *
 * @typedef {{nodes: GraphNode[], edges: GraphEdge[]}} Graph
 *
 * @typedef {object} Placing
 * @property {number} width
 * @property {number} height
 * @property {string[]} lines of the name
 * @property {Point} [nameShift] from the node's middle, to make room for the figure
 * @property {Point} [figureShift]
 * @property {boolean} [hollow] a frame around other nodes, which takes no click
 * @property {number} [borderWidth]
 * @property {boolean} [opens] a graph too large to read as a whole is first shown here, or else at Start
 * @property {Point & {angle: number}} [outside] the middle of the name, where that is not on the node
 *
 * @typedef {GraphNode & Point & Placing} PlacedNode
 * @typedef {GraphEdge & {points: Point[], labelAt?: Point}} PlacedEdge
 *   the first and last points are its ends, and the others (one or more) control a quadratic spline
 * @typedef {{nodes: PlacedNode[], edges: PlacedEdge[]}} Scene
 * @typedef {{width: number, height: number}} Size
 * @typedef {(graph: Graph, frame: Size) => Scene} Layout `frame` is the room that there is to show it in
 */

export const NODE_FONT_SIZE = 14;
export const FIGURE_FONT_SIZE = 12.5;
export const FIGURE_OPACITY = 0.9;
export const EDGE_FONT_SIZE = 12.5;
export const LINE_HEIGHT = 1.2;
export const EDGE_WIDTH = 1.4;
export const EDGE_COLOUR = "#5b7594";

const FIGURE_GAP = 9;
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @param {string} text @param {number} size */
export function textWidth(text, size) {
  ruler.font = `500 ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** Gives the nodes their text, in at most about `room` characters. @param {Graph} graph @param {number} room @returns {Graph} */
export function withTexts(graph, room) {
  const shorten = shortener(graph.nodes.map((node) => node.name), room);
  return { ...graph, nodes: graph.nodes.map((node) => ({ ...node, text: shorten(node.name) })) };
}

/**
 * Gives a node its size and text.
 * @param {GraphNode} node @param {boolean} compact the figure is beside the name, to save height
 * @param {number} room in characters, for a name on one line
 * @returns {PlacedNode}
 */
export function measure(node, compact, room = 28) {
  const placed = { ...node, x: 0, y: 0, lines: node.text ? wrap(node.text, room) : [] };
  if (node.shape === "bar") return { ...placed, lines: [], width: 26, height: 10 };
  if (node.shape === "start" || node.shape === "end") return { ...placed, width: 64, height: 26 };
  if (node.shape !== "box") return { ...placed, width: node.size ?? 26, height: node.size ?? 26 };

  const name = { width: maxOf(placed.lines, (line) => textWidth(line, NODE_FONT_SIZE)), height: placed.lines.length * NODE_FONT_SIZE * LINE_HEIGHT };
  const figureWidth = textWidth(node.figure ?? "", FIGURE_FONT_SIZE);
  const beside = node.figure && compact ? figureWidth + FIGURE_GAP : 0;
  const below = node.figure && !compact ? FIGURE_FONT_SIZE * LINE_HEIGHT : 0;
  return {
    ...placed,
    width: Math.max(name.width + beside, figureWidth, 44) + (compact ? 18 : 26),
    height: name.height + below + (compact ? 8 : 14),
    nameShift: { x: -beside / 2, y: -below / 2 },
    figureShift: compact ? { x: (name.width + FIGURE_GAP) / 2, y: 0.5 } : { x: 0, y: name.height / 2 + 1 },
  };
}

/** @param {Point} point @param {Point} [shift] */
const shifted = ({ x, y }, shift) => ({ x: x + (shift?.x ?? 0), y: y + (shift?.y ?? 0) });

/** @param {PlacedNode} node */
export const namePlace = (node) => node.outside ?? { ...shifted(node, node.nameShift), angle: 0 };

/** Only a box shows its figure. @param {PlacedNode} node */
export const figurePlace = (node) => (node.figure && node.figureShift ? shifted(node, node.figureShift) : undefined);

/** The point at `distance` from `from` towards `to`. @param {Point} from @param {Point} to @param {number} distance */
export function towards(from, to, distance) {
  const share = distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

/** @param {Point} a @param {Point} b */
export const between = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/** An edge's spline as quadratic curves: a start, a control point and an end each. @param {Point[]} points */
export const curvesOf = (points) =>
  points.slice(1, -1).map((control, i) => [
    i === 0 ? points[0] : between(points[i], control),
    control,
    i === points.length - 3 ? points[i + 2] : between(control, points[i + 2]),
  ]);

/** Where a line from the node's middle to `point` leaves it. @param {PlacedNode} node @param {Point} point */
export function border(node, point) {
  const across = Math.abs(point.x - node.x) / (node.width / 2);
  const down = Math.abs(point.y - node.y) / (node.height / 2);
  const reach = node.shape === "circle" ? Math.hypot(across, down) : node.shape === "diamond" ? across + down : Math.max(across, down);
  return { x: node.x + (point.x - node.x) / (reach || 1), y: node.y + (point.y - node.y) / (reach || 1) };
}

/** A curve that bends to one side, so that the opposite edge takes the other. @param {PlacedNode} from @param {PlacedNode} to */
export function arc(from, to) {
  const middle = between(from, to);
  const bend = { x: middle.x + (to.y - from.y) * 0.15, y: middle.y - (to.x - from.x) * 0.15 };
  return [border(from, bend), bend, border(to, bend)];
}

/** The length of an edge's arrowhead. @param {GraphEdge} edge */
export const arrowSize = (edge) => (edge.undirected ? 0 : 5.5 + 1.1 * (edge.width ?? EDGE_WIDTH));

/** The rectangle around everything. @param {Scene} scene */
export function boundsOf(scene) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  /** @param {Point} point @param {number} width @param {number} height */
  const include = ({ x, y }, width, height) => {
    box.left = Math.min(box.left, x - width / 2);
    box.right = Math.max(box.right, x + width / 2);
    box.top = Math.min(box.top, y - height / 2);
    box.bottom = Math.max(box.bottom, y + height / 2);
  };
  for (const node of scene.nodes) {
    include(node, node.width, node.height);
    if (!node.outside) continue;
    const length = maxOf(node.lines, (line) => textWidth(line, NODE_FONT_SIZE));
    const { angle } = node.outside;
    include(node.outside, Math.abs(Math.cos(angle)) * length + NODE_FONT_SIZE, Math.abs(Math.sin(angle)) * length + node.lines.length * NODE_FONT_SIZE);
  }
  for (const edge of scene.edges) {
    for (const point of edge.points) include(point, 0, 0);
    if (edge.label && edge.labelAt) include(edge.labelAt, textWidth(edge.label, EDGE_FONT_SIZE), EDGE_FONT_SIZE);
  }
  if (!scene.nodes.length) include({ x: 0, y: 0 }, 1, 1);
  return { ...box, width: box.right - box.left, height: box.bottom - box.top };
}

/** The zoom at which `size` just fits. @param {Size} size @param {Size} frame */
export const zoomToFit = (size, frame) => Math.min(frame.width / size.width, frame.height / size.height);
