// A scene with its caption as SVG, to print, or to save as it is or as a PNG.
import { FONT, INK, MUTED } from "page/colours.js";
import { download, el, svg } from "page/dom.js";
import { printable } from "page/format.js";
import { paintOf } from "page/graph/paint.js";
import {
  EDGE_COLOUR, EDGE_FONT_SIZE, EDGE_WIDTH, FIGURE_FONT_SIZE, FIGURE_OPACITY, LINE_HEIGHT, NODE_FONT_SIZE,
  arrowSize, boundsOf, curvesOf, figurePlace, namePlace, textWidth, towards,
} from "page/graph/scene.js";
import { maxOf } from "page/lists.js";

/** @import {PlacedEdge, PlacedNode, Point, Scene} from "page/graph/scene.js" */

/**
 * @typedef {{low: string, high: string, colours: string[], tapers?: boolean}} Scale it tapers if width grows with colour
 * @typedef {{title: string, lines: string[], scale?: Scale}} Caption
 * @typedef {{root: SVGElement, width: number, height: number}} Picture
 */

const MARGIN = 20;
const TITLE_SIZE = 18;
const CAPTION_SIZE = 13;
const CAPTION_LINE = 19;
const LEAST_WIDTH = 520;
const SCALE_WIDTH = 180;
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
  const look = { fill: node.hollow ? "none" : paint.fill, stroke: paint.outline, "stroke-width": node.borderWidth };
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

/** Breaks a sentence at blanks. @param {string} sentence @param {number} width */
function linesOf(sentence, width) {
  const lines = [""];
  for (const word of printable(sentence).split(" ")) {
    if (lines.at(-1) && textWidth(lines.at(-1) + word, CAPTION_SIZE) > width) lines.push("");
    lines[lines.length - 1] += `${word} `;
  }
  return lines.map((line) => line.trimEnd());
}

/** @param {Scale} scale @param {number} y of its text's baseline */
function scaleParts({ low, high, colours, tapers }, y) {
  const [left, step, middle] = [textWidth(low, CAPTION_SIZE) + 8, SCALE_WIDTH / colours.length, y - 4];
  const half = (/** @type {number} */ i) => (tapers ? 0.75 + (4.25 * i) / colours.length : 5);
  const corners = (/** @type {number} */ i) => [[i, -1], [i + 1, -1], [i + 1, 1], [i, 1]].map(([at, side]) => ({ x: left + at * step, y: middle + side * half(at) }));
  return [
    svg("text", { y }, low),
    ...colours.map((fill, i) => svg("polygon", { points: pairs(...corners(i)), fill })),
    svg("text", { x: left + SCALE_WIDTH + 8, y }, high),
  ];
}

/** Above the graph. It grows with a wide one, to stay legible when all is in sight. @param {Caption} caption @param {number} graphWidth */
function captionBlock({ title, lines, scale }, graphWidth) {
  const zoom = Math.max(graphWidth / 1200, 1);
  const room = Math.max(graphWidth / zoom, LEAST_WIDTH, textWidth(title, TITLE_SIZE));
  const broken = lines.flatMap((line) => linesOf(line, room));
  const baseline = (/** @type {number} */ line) => TITLE_SIZE + 4 + (line + 1) * CAPTION_LINE;
  const parts = [
    svg("text", { y: TITLE_SIZE, "font-size": TITLE_SIZE, fill: INK }, printable(title)),
    ...broken.map((line, i) => svg("text", { y: baseline(i) }, line)),
    ...(scale ? scaleParts(scale, baseline(broken.length)) : []),
  ];
  return {
    element: svg("g", { class: "caption", transform: `translate(${MARGIN} ${MARGIN}) scale(${zoom})`, "font-size": CAPTION_SIZE, fill: MUTED }, ...parts),
    width: zoom * Math.max(room, maxOf(broken, (line) => textWidth(line, CAPTION_SIZE))),
    height: zoom * baseline(broken.length + (scale ? 1 : 0)),
  };
}

/** @param {Scene} scene @param {Set<string> | undefined} lit the ids that are not faded, if any are @param {Caption} caption @returns {Picture} */
export function picture(scene, lit, caption) {
  const bounds = boundsOf(scene);
  const above = captionBlock(caption, bounds.width);
  const [width, height] = [Math.max(bounds.width, above.width), above.height + bounds.height].map((length) => Math.ceil(length + 2 * MARGIN));
  const shift = { x: (width - bounds.width) / 2 - bounds.left, y: MARGIN + above.height - bounds.top };
  const group = (/** @type {string} */ kind, /** @type {string} */ id) => ({ class: kind, opacity: lit && !lit.has(id) && 0.16 });
  const root = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT, "font-weight": 500 },
    svg("title", {}, printable(caption.title)),
    svg("rect", { width, height, fill: "#ffffff" }),
    above.element,
    svg("g", { transform: `translate(${pairs(shift)})`, "text-anchor": "middle" },
      ...scene.edges.toReversed().map((edge) => svg("g", group("edge", edge.id), ...edgeParts(edge))),
      ...scene.nodes.map((node) => svg("g", group("node", node.id), ...nodeParts(node)))));
  return { root, width, height };
}

/** @param {SVGElement} root */
const fileOf = (root) => new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" });

/** @param {string} name @param {Picture} picture */
export const saveSvg = (name, { root }) => download(`${name}.svg`, fileOf(root));

/** @param {string} name @param {Picture} picture */
export async function savePng(name, { root, width, height }) {
  const image = el("img", { src: URL.createObjectURL(fileOf(root)) });
  await image.decode();
  const scale = Math.min(2, Math.sqrt(PNG_PIXELS / (width * height)), PNG_SIDE / Math.max(width, height));
  const canvas = el("canvas", { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((png) => png && download(`${name}.png`, png));
}
