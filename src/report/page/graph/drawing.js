// A BPMN file's own drawing: every shape and line where its author put it.
import { INK, MUTED } from "page/colours.js";
import { printable } from "page/format.js";
import { FIGURE_FONT_SIZE, LINE_HEIGHT, NODE_FONT_SIZE, between, border, measure, textWidth, towards, withTexts } from "page/graph/scene.js";
import { maxOf } from "page/lists.js";

/** @import {Diagram, Element} from "page/graph/diagram.js" */
/** @import {Graph, GraphNode, Layout, PlacedEdge, PlacedNode, Point, Size} from "page/graph/scene.js" */

/**
 * @typedef {[number, number, number, number]} Box left, top, width and height
 *
 * @typedef {object} Shape
 * @property {string} tag that of its element in the file
 * @property {string} name
 * @property {Box} box
 * @property {Box} [label]
 * @property {string} [trigger] the tag of an event's definition
 * @property {keyof typeof LOOPS} [loop]
 * @property {boolean} [checked] it is a step of the process that was checked
 * @property {boolean} [activity] such a step that is a task
 * @property {boolean} [expanded]
 * @property {boolean} [continues] a boundary event that does not interrupt
 * @property {boolean} [vertical] of a pool or a lane
 *
 * @typedef {{tag: string, name: string, points: number[], label?: Box, source?: number, target?: number}} Line
 * @typedef {{shapes: Shape[], lines: Line[], start?: number}} Drawing
 */

/** Editors draw for smaller type than ours. */
const SCALE = 1.35;
const CORNER = 8;
const LINE = NODE_FONT_SIZE * LINE_HEIGHT;
const CAPTION_WIDTH = 130;
const PALE = "#eef1f5";

/** @type {Record<string, Element["kind"] | undefined>} */
const GATEWAYS = { exclusiveGateway: "exclusive", eventBasedGateway: "exclusive", parallelGateway: "parallel", inclusiveGateway: "inclusive", complexGateway: "other" };
/** @type {Record<string, string | undefined>} */
const SIGNS = {
  exclusiveGateway: "×", eventBasedGateway: "◎", parallelGateway: "+", inclusiveGateway: "○", complexGateway: "∗",
  messageEventDefinition: "✉\uFE0E", timerEventDefinition: "◷", errorEventDefinition: "ϟ", escalationEventDefinition: "∧", signalEventDefinition: "△",
  conditionalEventDefinition: "≡", linkEventDefinition: "⇨", cancelEventDefinition: "×", terminateEventDefinition: "●",
};
const LOOPS = { standard: "↻", parallel: "|||", sequential: "≡" };

/** @param {Shape} shape */
const isEvent = ({ tag }) => tag.endsWith("Event");
/** @param {Shape} shape */
const isBand = ({ tag }) => tag === "participant" || tag === "lane";
/** @param {Shape} shape */
const isFrame = (shape) => isBand(shape) || shape.tag === "group" || Boolean(shape.expanded);

/** @param {Shape} shape @returns {Element["kind"]} */
function kindOf(shape) {
  if (shape.activity) return "task";
  return GATEWAYS[shape.tag] ?? (shape.tag === "endEvent" ? "end" : isEvent(shape) ? "event" : "other");
}

/** Its elements are the shapes, and then a start for a process that has none. @param {Drawing} drawing @returns {Diagram} */
export function diagramOf({ shapes, lines, start }) {
  /** @type {Element[]} */
  const elements = shapes.map((shape, index) => ({ kind: index === start ? "start" : kindOf(shape), name: shape.name }));
  return { elements: [...elements, { kind: "start", name: "" }], flows: [], size: lines.length };
}

/** @param {Box} box */
const placeOf = ([left, top, width, height]) =>
  ({ x: (left + width / 2) * SCALE, y: (top + height / 2) * SCALE, width: Math.max(width * SCALE, 1), height: Math.max(height * SCALE, 1) });

/** Breaks a text at blanks, and a word that is too long anywhere. What has no room becomes "…". @param {string} text @param {Size} room */
function linesIn(text, { width, height }) {
  const fits = (/** @type {string} */ line) => textWidth(line, NODE_FONT_SIZE) <= width;
  /** @type {string[]} */
  const lines = [];
  for (const word of printable(text).split(" ").filter(Boolean)) {
    if (lines.length && fits(`${lines.at(-1)} ${word}`)) {
      lines[lines.length - 1] += ` ${word}`;
      continue;
    }
    lines.push("");
    for (const character of word) {
      if (lines.at(-1) && !fits(lines.at(-1) + character)) lines.push("");
      lines[lines.length - 1] += character;
    }
  }
  const most = Math.max(Math.floor(height / LINE), 1);
  return lines.length > most ? [...lines.slice(0, most - 1), `${lines[most - 1]}…`] : lines;
}

/** A pool, a lane, a group or an expanded subprocess. @param {Shape} shape @param {GraphNode} node @returns {PlacedNode} */
function placeFrame(shape, node) {
  const place = placeOf(shape.box);
  const sideways = isBand(shape) && !shape.vertical;
  const name = [shape.name, shape.loop && LOOPS[shape.loop]].filter(Boolean).join(" ");
  const lines = linesIn(name, { width: (sideways ? place.height : place.width) - LINE, height: LINE });
  const outside = sideways ? { x: place.x - place.width / 2 + LINE, y: place.y, angle: -Math.PI / 2 } : { x: place.x, y: place.y - place.height / 2 + LINE, angle: 0 };
  return { ...node, ...place, lines, hollow: true, outside: lines.length ? outside : undefined };
}

/** An event, a gateway or a piece of data has its name beside it. @param {Shape} shape @param {GraphNode} node @returns {PlacedNode} */
function placeSymbol(shape, node) {
  const [place, label] = [placeOf(shape.box), shape.label && shape.label[2] > 0 ? placeOf(shape.label) : undefined];
  const lines = linesIn(shape.name, { width: Math.max(label?.width ?? 0, CAPTION_WIDTH), height: 4 * LINE });
  const { x, y } = label ?? { x: place.x, y: place.y + (place.height + lines.length * LINE) / 2 + 4 };
  return {
    ...node, ...place, lines,
    shape: isEvent(shape) ? "circle" : shape.tag in GATEWAYS ? "diamond" : "box",
    borderWidth: shape.tag === "endEvent" ? 4 : shape.tag === "startEvent" || shape.continues || !isEvent(shape) ? 1 : 2,
    figure: SIGNS[shape.trigger ?? shape.tag],
    figureShift: { x: 0, y: 0 },
    outside: lines.length ? { x, y, angle: 0 } : undefined,
  };
}

/** A task or an annotation. @param {Shape} shape @param {GraphNode} node @returns {PlacedNode} */
function placeBox(shape, node) {
  const place = placeOf(shape.box);
  const figure = [node.figure, shape.loop && LOOPS[shape.loop]].filter(Boolean).join(" ");
  const below = figure ? FIGURE_FONT_SIZE * LINE_HEIGHT : 0;
  const lines = linesIn(shape.name, { width: place.width - 8, height: place.height - below });
  return { ...node, ...place, lines, figure, nameShift: { x: 0, y: -below / 2 }, figureShift: { x: 0, y: (lines.length * LINE) / 2 + 1 } };
}

/** @param {Shape} shape @param {GraphNode} node */
function placeShape(shape, node) {
  if (isFrame(shape)) return placeFrame(shape, node);
  return isEvent(shape) || shape.tag in GATEWAYS || shape.tag.startsWith("data") ? placeSymbol(shape, node) : placeBox(shape, node);
}

/** A spline that keeps to straight lines between the corners. @param {Point[]} corners */
function alongCorners(corners) {
  const near = (/** @type {Point} */ corner, /** @type {Point} */ other) => towards(corner, other, Math.min(2 * CORNER, Math.hypot(other.x - corner.x, other.y - corner.y) / 2));
  const inner = corners.slice(1, -1).flatMap((corner, i) => [near(corner, corners[i]), corner, near(corner, corners[i + 2])]);
  const [first, last] = [corners[0], corners[corners.length - 1]];
  return [first, ...(inner.length ? inner : [between(first, last)]), last];
}

/** @param {Line} line @returns {Point[]} */
const cornersOf = ({ points }) => points.flatMap((x, i) => (i % 2 ? [] : [{ x: x * SCALE, y: points[i + 1] * SCALE }]));

/** @param {Line} line @param {number} index @returns {PlacedEdge[]} */
function placeLine(line, index) {
  const corners = cornersOf(line);
  if (corners.length < 2 || line.source === undefined || line.target === undefined) return [];
  const isFlow = line.tag === "sequenceFlow";
  const middle = between(corners[(corners.length - 1) >> 1], corners[corners.length >> 1]);
  return [{
    id: `flow ${index}`, source: String(line.source), target: String(line.target), points: alongCorners(corners),
    colour: isFlow ? INK : MUTED, width: isFlow ? undefined : 1, dashed: !isFlow, undirected: line.tag === "association",
    label: linesIn(line.name, { width: 2 * CAPTION_WIDTH, height: LINE })[0],
    labelAt: line.label && line.label[2] > 0 ? placeOf(line.label) : { x: middle.x, y: middle.y - LINE / 2 },
  }];
}

/** @typedef {Point & Size} Area */

/** @param {Area} a @param {Area} b */
const overlap = (a, b) => 2 * Math.abs(a.x - b.x) < a.width + b.width + 12 && 2 * Math.abs(a.y - b.y) < a.height + b.height + 12;

/** @param {PlacedNode} node @returns {Area[]} */
function areasOf(node) {
  const [length, depth] = [maxOf(node.lines, (line) => textWidth(line, NODE_FONT_SIZE)), node.lines.length * LINE];
  const caption = node.outside && { ...node.outside, width: node.outside.angle ? depth : length, height: node.outside.angle ? length : depth };
  return [...(node.hollow ? [] : [node]), ...(caption ? [caption] : [])];
}

/** @param {Line} line @returns {Area[]} */
const stretchesOf = (line) =>
  cornersOf(line).flatMap((to, i, all) => (i ? [{ ...between(all[i - 1], to), width: Math.abs(to.x - all[i - 1].x), height: Math.abs(to.y - all[i - 1].y) }] : []));

/** The nearest free place around `anchor`, and if possible off the lines. @param {Size} size @param {Area} anchor @param {Area[]} taken @param {Area[]} lines */
function placeNear(size, anchor, taken, lines) {
  const [step, gap, crossing] = [22, 26, 110];
  let best = { x: anchor.x, y: anchor.y, cost: Infinity };
  for (let far = 0; far < best.cost; far += step) {
    const [across, down] = [(anchor.width + size.width) / 2 + gap + far, (anchor.height + size.height) / 2 + gap + far];
    for (const [dx, dy] of [[0, -1], [0, 1], [0.5, -1], [0.5, 1], [-0.5, -1], [-0.5, 1], [1, -1], [1, 1], [-1, -1], [-1, 1]]) {
      const area = { ...size, x: anchor.x + dx * across, y: anchor.y + dy * down };
      if (taken.some((other) => overlap(area, other))) continue;
      const cost = far + Math.abs(dx) * step + (lines.some((line) => overlap(area, line)) ? crossing : 0);
      if (cost < best.cost) best = { x: area.x, y: area.y, cost };
    }
  }
  return { x: best.x, y: best.y };
}

/** Its nodes are the shapes. @param {Drawing} drawing @param {(index: number) => Partial<GraphNode>} markOf @returns {Graph} */
export const graphOfDrawing = ({ shapes }, markOf) => ({
  nodes: shapes.map((shape, index) => ({ id: String(index), shape: "box", name: shape.name, fill: shape.checked ? undefined : PALE, ...markOf(index) })),
  edges: [],
});

/** The graph's further nodes go beside those from which its edges lead to them. @param {Drawing} drawing @returns {Layout} */
export const layoutOf = ({ shapes, lines, start }) => (graph) => {
  const nodes = shapes.map((shape, index) => ({ ...placeShape(shape, graph.nodes[index]), opens: index === start }));
  const [edges, taken, stretches] = [lines.flatMap(placeLine), nodes.flatMap(areasOf), lines.flatMap(stretchesOf)];
  const asides = withTexts({ nodes: graph.nodes.slice(shapes.length), edges: [] }, 36).nodes.map((node) => {
    const edge = graph.edges.find(({ target }) => target === node.id);
    const anchor = nodes[Number(edge?.source)];
    const aside = measure(node, false, 18);
    Object.assign(aside, placeNear(aside, anchor ?? nodes[0], taken, stretches));
    taken.push(aside);
    if (edge && anchor) edges.push({ ...edge, points: alongCorners([border(anchor, aside), border(aside, anchor)]) });
    return aside;
  });
  // Boundary events lie on top of their tasks. An expanded call is one activity, and covers the process that it calls.
  const level = (/** @type {PlacedNode} */ node) => (node.hollow ? 0 : (node.fill === PALE ? 1 : 3) + Number(node.shape === "circle"));
  return { nodes: [...nodes, ...asides].toSorted((a, b) => level(a) - level(b)), edges };
};
