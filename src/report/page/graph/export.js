// Saves a scene as SVG, or as a PNG of that SVG.
import { FONT, INK } from "page/colours.js";
import { download, el, svg } from "page/dom.js";
import { paintOf } from "page/graph/paint.js";
import {
  EDGE_COLOUR, EDGE_FONT_SIZE, EDGE_WIDTH, FIGURE_FONT_SIZE, FIGURE_OPACITY, LINE_HEIGHT, NODE_FONT_SIZE,
  arrowSize, boundsOf, curvesOf, figurePlace, namePlace, towards,
} from "page/graph/scene.js";

/** @import {PlacedEdge, PlacedNode, Point, Scene} from "page/graph/scene.js" */

const MARGIN = 20;
/** Browsers refuse much larger canvases. */
const PNG_PIXELS = 16e6;
const PNG_SIDE = 16000;

/** @param {Point[]} points */
const pairs = (...points) => points.map(({ x, y }) => `${x.toFixed(1)},${y.toFixed(1)}`).join(" ");

/** @param {string[]} lines @param {Point & {angle?: number}} middle @param {number} size @param {string} fill */
function text(lines, middle, size, fill) {
  const transform = `translate(${pairs(middle)}) rotate(${((middle.angle ?? 0) * 180) / Math.PI})`;
  const baseline = (/** @type {number} */ i) => size * (0.35 + (i - (lines.length - 1) / 2) * LINE_HEIGHT);
  return svg("g", { transform, fill, "font-size": size }, ...lines.map((line, i) => svg("text", { y: baseline(i).toFixed(1) }, line)));
}

/** @param {PlacedNode} node */
function nodeParts(node) {
  const { x, y, width, height } = node;
  const paint = paintOf(node);
  const look = { fill: paint.fill, stroke: paint.outline };
  const [left, top] = [x - width / 2, y - height / 2];
  const outline = node.shape === "diamond"
    ? svg("polygon", { ...look, points: pairs({ x: left, y }, { x, y: top }, { x: left + width, y }, { x, y: top + height }) })
    : svg("rect", { ...look, x: left, y: top, width, height, rx: paint.radius });
  const figureAt = figurePlace(node);
  return [
    outline,
    text(node.lines, namePlace(node), NODE_FONT_SIZE, paint.text),
    figureAt && svg("g", { opacity: FIGURE_OPACITY, "font-weight": 400 }, text([node.figure ?? ""], figureAt, FIGURE_FONT_SIZE, paint.text)),
  ];
}

/** @param {PlacedEdge} edge */
function edgeParts(edge) {
  const { points, colour = EDGE_COLOUR } = edge;
  const tip = points[points.length - 1];
  const base = towards(tip, points[points.length - 2], arrowSize(edge));
  const curves = curvesOf([...points.slice(0, -1), base]).map(([, control, end]) => `Q${pairs(control, end)}`);
  const wings = [0.5, -0.5].map((side) => ({ x: base.x + (tip.y - base.y) * side, y: base.y - (tip.x - base.x) * side }));
  const line = { fill: "none", stroke: colour, "stroke-width": edge.width ?? EDGE_WIDTH, "stroke-dasharray": edge.dashed && "5 4" };
  return [
    svg("path", { d: `M${pairs(points[0])}${curves.join("")}`, ...line }),
    svg("polygon", { points: pairs(tip, ...wings), fill: colour }),
    edge.label && edge.labelAt && text([edge.label], edge.labelAt, EDGE_FONT_SIZE, INK),
  ];
}

/** @param {Scene} scene @param {Set<string> | undefined} lit the ids that are not faded, if any are */
function picture(scene, lit) {
  const bounds = boundsOf(scene);
  const [x, y] = [bounds.left - MARGIN, bounds.top - MARGIN];
  const [width, height] = [bounds.width, bounds.height].map((length) => Math.ceil(length + 2 * MARGIN));
  const group = (/** @type {string} */ kind, /** @type {string} */ id) => ({ class: kind, opacity: lit && !lit.has(id) && 0.16 });
  const root = svg("svg",
    { width, height, viewBox: `${x} ${y} ${width} ${height}`, "font-family": FONT, "font-weight": 500, "text-anchor": "middle" },
    svg("rect", { x, y, width, height, fill: "#ffffff" }),
    ...[...scene.edges].reverse().map((edge) => svg("g", group("edge", edge.id), ...edgeParts(edge))),
    ...scene.nodes.map((node) => svg("g", group("node", node.id), ...nodeParts(node))));
  return { width, height, file: new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" }) };
}

/** @param {string} name @param {Scene} scene @param {Set<string>} [lit] */
export const saveSvg = (name, scene, lit) => download(`${name}.svg`, picture(scene, lit).file);

/** @param {string} name @param {Scene} scene @param {Set<string>} [lit] */
export async function savePng(name, scene, lit) {
  const { width, height, file } = picture(scene, lit);
  const image = el("img", { src: URL.createObjectURL(file) });
  await image.decode();
  const scale = Math.min(2, Math.sqrt(PNG_PIXELS / (width * height)), PNG_SIDE / Math.max(width, height));
  const canvas = el("canvas", { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((png) => png && download(`${name}.png`, png));
}
