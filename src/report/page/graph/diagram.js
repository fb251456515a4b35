// A model as tasks and gateways, in the manner of BPMN.
import { el, note } from "page/dom.js";
import { count } from "page/format.js";

/** @import {Graph, GraphNode} from "page/graph/scene.js" */

/**
 * @typedef {{kind: keyof typeof LOOKS, name: string}} Element
 * @typedef {{source: number, target: number, weight: number}} Flow
 * @typedef {{elements: Element[], flows: Flow[], size: number}} Diagram one of too many flows has only its `size`
 * @typedef {{figure?: string, fill?: string}} Mark what a view adds to an element
 */

/** @satisfies {Record<string, {shape: GraphNode["shape"], title: string, sign?: string, meaning?: string}>} */
const LOOKS = {
  start: { shape: "start", title: "Start" },
  end: { shape: "end", title: "End" },
  task: { shape: "box", title: "" },
  exclusive: { shape: "diamond", title: "Choice", sign: "×", meaning: "A case takes one of the ways." },
  parallel: { shape: "diamond", title: "Parallel", sign: "+", meaning: "A case takes all the ways, in any order." },
  inclusive: { shape: "diamond", title: "One or more", sign: "○", meaning: "A case takes one or more of the ways." },
  event: { shape: "circle", title: "Event", meaning: "It leaves no event in the log." },
  other: { shape: "box", title: "Part of the drawing", meaning: "It is no activity of the process that was checked." },
};

export const LEGEND = "At × a case takes one of the ways, and at + all of them, in any order.";

/** @param {Element} element */
export const titleOf = (element) => element.name || LOOKS[element.kind].title;

/** @param {Element} element */
export function meaningOf(element) {
  const look = LOOKS[element.kind];
  return "meaning" in look && note(look.meaning);
}

/** @param {Element} element @param {number} index @returns {GraphNode} */
function nodeOf(element, index) {
  const look = LOOKS[element.kind];
  const fill = element.kind === "parallel" ? "#dfe5ee" : undefined;
  return { id: String(index), shape: look.shape, name: "sign" in look ? look.sign : titleOf(element), fill };
}

/** Nodes have their elements' indices as ids. @param {Diagram} diagram @param {(element: Element, index: number) => Mark} markOf @returns {Graph} */
export const graphOf = (diagram, markOf) => ({
  nodes: diagram.elements.map((element, index) => ({ ...nodeOf(element, index), ...markOf(element, index) })),
  edges: diagram.flows.map(({ source, target, weight }, index) => ({ id: `flow ${index}`, source: String(source), target: String(target), weight })),
});

/** @param {Diagram} diagram */
export const tasksOf = (diagram) => diagram.elements.flatMap(({ kind, name }, index) => (kind === "task" ? [{ name, id: String(index) }] : []));

/** What stands in place of a diagram without elements. @param {Diagram} diagram @param {string} advice */
export const tooLarge = (diagram, advice) => [el("h3", {}, `With ${count(diagram.size)} flows, this model is too large to draw here.`), note(advice)];
