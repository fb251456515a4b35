// Draws a model as src/model/diagram placed it, which is also how its BPMN file looks.
import { note } from "page/dom.js";
import { count, printable, shorten } from "page/format.js";
import { NODE_FONT_SIZE, textWidth, towards } from "page/graph/scene.js";

/** @import {GraphNode, PlacedEdge, PlacedNode, Point, Scene} from "page/graph/scene.js" */

/**
 * @typedef {Point & {kind: keyof LOOKS, name: string, width: number, height: number}} Element
 * @typedef {{source: number, target: number, points: [number, number][]}} Flow
 * @typedef {{elements: Element[], flows: Flow[], size: number}} Diagram one of too many flows has only its `size`
 * @typedef {{figure?: string, fill?: string}} Mark what a view adds to an element
 */

/** @satisfies {Record<string, {shape: GraphNode["shape"], title: string, sign?: string, meaning?: string}>} */
const LOOKS = {
  start: { shape: "start", title: "Start", sign: "▶" },
  end: { shape: "end", title: "End", sign: "■" },
  task: { shape: "box", title: "" },
  exclusive: { shape: "diamond", title: "Choice", sign: "✕", meaning: "A case takes one of the ways." },
  parallel: { shape: "diamond", title: "Parallel", sign: "＋", meaning: "A case takes all the ways, in any order." },
  inclusive: { shape: "diamond", title: "One or more", sign: "○", meaning: "A case takes one or more of the ways." },
};

const LINES = 4;
const CORNER = 8;

export const LEGEND = "At ✕ a case takes one of the ways, and at ＋ all of them, in any order.";

/** @param {Element} element */
export const titleOf = (element) => element.name || LOOKS[element.kind].title;

/** @param {Element} element */
export function meaningOf(element) {
  const look = LOOKS[element.kind];
  return "meaning" in look && note(look.meaning);
}

/** Breaks between words where it can, and cuts what does not fit. @param {string} name @param {number} width @param {number} most */
function linesOf(name, width, most) {
  const lines = [];
  let rest = [...printable(name).trim()];
  while (rest.length && lines.length < most) {
    let fitting = 1;
    while (fitting < rest.length && textWidth(rest.slice(0, fitting + 1).join(""), NODE_FONT_SIZE) <= width) fitting++;
    const blank = rest.lastIndexOf(" ", fitting);
    const cut = fitting < rest.length && blank > 0 ? blank : fitting;
    lines.push(lines.length + 1 < most ? rest.slice(0, cut).join("") : shorten(rest.join(""), Math.max(fitting, 2)));
    rest = [...rest.slice(cut).join("").trimStart()];
  }
  return lines;
}

/** @param {Element} element @param {number} index @param {Mark} mark @returns {PlacedNode} */
function nodeOf(element, index, { figure, fill }) {
  const look = LOOKS[element.kind];
  const figures = figure ? [figure] : [];
  const lines = "sign" in look ? [look.sign] : [...linesOf(element.name, element.width - 10, LINES - figures.length), ...figures];
  return { ...element, id: String(index), shape: look.shape, name: titleOf(element), lines, fill };
}

/** A spline keeps to straight lines if each corner has a control point on either side. @param {Flow} flow @param {number} index @returns {PlacedEdge} */
function edgeOf({ source, target, points }, index) {
  const corners = points.map(([x, y]) => ({ x, y }));
  const controls = corners.slice(1).flatMap((to, i) => [towards(corners[i], to, CORNER), towards(to, corners[i], CORNER), to]);
  return { id: `flow ${index}`, source: String(source), target: String(target), points: [corners[0], ...controls] };
}

/** Nodes have their elements' indices as ids. @param {Diagram} diagram @param {(element: Element, index: number) => Mark} markOf @returns {Scene} */
export const sceneOf = (diagram, markOf) => ({
  nodes: diagram.elements.map((element, index) => nodeOf(element, index, markOf(element, index))),
  edges: diagram.flows.map(edgeOf),
});

/** What search offers. @param {Diagram} diagram */
export const tasksOf = (diagram) => diagram.elements.flatMap(({ name }, index) => (name ? [{ name, id: String(index) }] : []));

/** @param {Diagram} diagram */
export const tooLarge = (diagram) => note(`With ${count(diagram.size)} flows, this model is too large to draw here.`);
