// Turns a scene into Cytoscape's elements, and says how they look.
import { FONT, INK, ORANGE } from "page/colours.js";
import { paintOf } from "page/graph/paint.js";
import {
  EDGE_COLOUR, EDGE_FONT_SIZE, EDGE_WIDTH, FIGURE_FONT_SIZE, FIGURE_OPACITY, LINE_HEIGHT, NODE_FONT_SIZE,
  arrowSize, between, curvesOf, figurePlace, namePlace,
} from "page/graph/scene.js";

/** @import {PlacedEdge, PlacedNode, Point, Scene} from "page/graph/scene.js" */
/** @import {ElementDefinition} from "cytoscape" */

/** Properties that each element has in its data, under the same name. @param {string[]} properties */
const fromData = (...properties) =>
  Object.fromEntries(properties.map((name) => [name, (/** @type {import("cytoscape").Singular} */ element) => element.data(name)]));

const TEXT = { "font-family": FONT, "font-weight": 500, "overlay-opacity": 0, ...fromData("label", "text-margin-x", "text-margin-y") };

/** @type {any} Cytoscape's types lack some of its properties. */
export const STYLE = [
  {
    selector: "node[shape]",
    style: {
      ...TEXT,
      ...fromData("shape", "width", "height", "corner-radius", "background-color", "border-color", "color", "text-rotation"),
      ...fromData("border-width", "background-opacity", "events"),
      "font-size": NODE_FONT_SIZE,
      "line-height": LINE_HEIGHT,
      "text-valign": "center",
      "text-wrap": "wrap",
      "text-events": "yes",
    },
  },
  { selector: "node[^shape]", style: { width: 1, height: 1, "background-opacity": 0, events: "no" } },
  {
    selector: "node[owner]",
    style: { ...fromData("label", "color"), "font-family": FONT, "font-size": FIGURE_FONT_SIZE, "text-opacity": FIGURE_OPACITY, "text-valign": "center" },
  },
  {
    selector: "edge",
    style: {
      ...TEXT,
      ...fromData("width", "line-color", "line-style", "target-arrow-shape", "target-arrow-color", "arrow-scale", "source-endpoint", "target-endpoint"),
      ...fromData("control-point-weights", "control-point-distances"),
      "curve-style": "unbundled-bezier",
      "edge-distances": "endpoints",
      "line-dash-pattern": [5, 4],
      "font-size": EDGE_FONT_SIZE,
      color: INK,
      "text-outline-color": "#ffffff",
      "text-outline-width": 2,
      "text-events": "yes",
    },
  },
  { selector: ".faded", style: { opacity: 0.16, color: INK } },
  { selector: "edge.faded", style: { "text-opacity": 0 } },
  { selector: "node.chosen, node.pointed", style: { "outline-width": 3, "outline-color": ORANGE, "outline-offset": 1 } },
  { selector: "edge.chosen, edge.pointed", style: { "underlay-color": ORANGE, "underlay-opacity": 0.55, "underlay-padding": 6 } },
  { selector: "core", style: { "active-bg-opacity": 0 } },
];

/** A node has one label in one font, so an unseen node carries its figure. @param {PlacedNode} node @returns {ElementDefinition[]} */
function nodeElements(node) {
  const paint = paintOf(node);
  const text = namePlace(node);
  const data = {
    id: node.id,
    name: node.name,
    label: node.lines.join("\n"),
    shape: node.shape === "diamond" ? "diamond" : node.shape === "circle" ? "ellipse" : "round-rectangle",
    width: node.width,
    height: node.height,
    color: paint.text,
    "corner-radius": paint.radius,
    "background-color": paint.fill,
    "background-opacity": node.hollow ? 0 : 1,
    events: node.hollow ? "no" : "yes",
    "border-color": paint.outline,
    "border-width": node.borderWidth ?? 1,
    "text-margin-x": text.x - node.x,
    "text-margin-y": text.y - node.y,
    "text-rotation": text.angle,
  };
  const position = figurePlace(node);
  const figure = { data: { id: `${node.id} figure`, owner: node.id, label: node.figure, color: paint.text }, position };
  return [{ data, position: { x: node.x, y: node.y } }, ...(position ? [figure] : [])];
}

/** Cytoscape wants control points along and across the line between an edge's ends. @param {Point[]} points */
function controlPoints(points) {
  const [from, to] = [points[0], points[points.length - 1]];
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy) || 1;
  const inner = points.slice(1, -1);
  return {
    "control-point-weights": inner.map(({ x, y }) => ((x - from.x) * dx + (y - from.y) * dy) / length ** 2),
    "control-point-distances": inner.map(({ x, y }) => ((y - from.y) * dx - (x - from.x) * dy) / length),
  };
}

/** Where Cytoscape puts an edge's label: the middle of its middle curve, or between the two. @param {Point[]} points */
function labelAnchor(points) {
  const at = Math.floor(points.length / 2);
  if (points.length % 2 === 0) return between(points[at - 1], points[at]);
  const [start, control, end] = curvesOf(points)[at - 1];
  return between(between(start, end), control);
}

/**
 * An edge hangs between two unseen nodes at its ends. Cytoscape would reshape one between real nodes if it
 * is a loop, or has another beside it.
 * @param {PlacedEdge} edge @returns {ElementDefinition[]}
 */
function edgeElements(edge) {
  const { id, points, width = EDGE_WIDTH, colour = EDGE_COLOUR } = edge;
  const anchor = labelAnchor(points);
  const data = {
    id,
    ends: [edge.source, edge.target],
    source: `${id} from`,
    target: `${id} to`,
    label: (edge.labelAt && edge.label) ?? "",
    width,
    "line-color": colour,
    "line-style": edge.dashed ? "dashed" : "solid",
    "target-arrow-shape": edge.undirected ? "none" : "triangle",
    "target-arrow-color": colour,
    // Undoes the growth of Cytoscape's arrowheads with the width of their line.
    "arrow-scale": (arrowSize(edge) || 1) / (0.3 * Math.max((width * 13.37) ** 0.9, 29)),
    "source-endpoint": "0 0",
    "target-endpoint": "0 0",
    "text-margin-x": (edge.labelAt ?? anchor).x - anchor.x,
    "text-margin-y": (edge.labelAt ?? anchor).y - anchor.y,
    ...controlPoints(points),
  };
  return [
    { data: { id: data.source }, position: { ...points[0] } },
    { data: { id: data.target }, position: { ...points[points.length - 1] } },
    { data },
  ];
}

/** The heavy edges last, so that they lie on top. @param {Scene} scene */
export const elementsOf = (scene) => [...scene.nodes.flatMap(nodeElements), ...[...scene.edges].reverse().flatMap(edgeElements)];
