// A graph that can be zoomed, searched, clicked, walked by keyboard and saved.
import { button, search } from "page/controls.js";
import { el, note } from "page/dom.js";
import { STYLE, elementsOf } from "page/graph/elements.js";
import { savePng, saveSvg } from "page/graph/export.js";
import { layered } from "page/graph/layered.js";
import { boundsOf, zoomToFit } from "page/graph/scene.js";
import { clamp, descending } from "page/lists.js";

/** @import {Graph, Layout, Scene} from "page/graph/scene.js" */

/**
 * @typedef {object} CanvasOptions
 * @property {string} label also the name of saved files
 * @property {(id: string | undefined) => void} [onChoose] told of the node or edge that is chosen, or of none
 * @property {{name: string, id: string}[]} [findable] what search offers, if more than the nodes that are drawn
 * @property {(id: string) => void} [reveal] asked to draw a graph with this node or edge, which is not drawn
 */

const PADDING = 14;
/** Below this the names cannot be read, so a larger graph opens on its beginning. */
const READABLE_ZOOM = 0.6;
const MANY_NODES = 60;
const NATURAL_ZOOM = 1.2;
const PAN_STEP = 80;

export class GraphCanvas {
  /** @type {Scene} */
  scene = { nodes: [], edges: [] };
  /** @type {string | undefined} */
  chosen;
  /** @type {Set<string> | undefined} what stays bright while nothing is chosen */
  highlight;
  /** @type {Set<string> | undefined} */
  #lit;
  /** @type {import("cytoscape").Core | undefined} */
  #core;
  #size = "";
  #moved = false;
  #hint = note("There is more: drag to move, or press Fit.");

  /** Put `element` in the page before calling show. @param {CanvasOptions} options */
  constructor(options) {
    this.options = options;
    const keys = "Arrows move, + and - zoom, 0 shows all, N and P choose the next and previous node.";
    this.surface = el("div", {
      class: "surface", tabindex: 0, role: "application", "aria-label": `${options.label}. ${keys}`,
      keydown: (event) => this.#onKey(event),
    });
    this.element = el("div", { class: "graph" }, this.#toolbar(), this.surface);
  }

  #toolbar() {
    const fileName = this.options.label.toLowerCase().replaceAll(" ", "-");
    const findable = () => this.options.findable ?? this.scene.nodes;
    return el("div", { class: "toolbar" },
      search("Find by name", findable, (node) => this.goTo(node.id)),
      this.#hint,
      el("div", { class: "buttons" },
        button("−", () => this.#zoomBy(0.8), "Zoom out"),
        button("+", () => this.#zoomBy(1.25), "Zoom in"),
        button("Fit", () => this.#fit(0))),
      el("div", { class: "buttons" },
        button("SVG", () => saveSvg(fileName, this.scene, this.#lit), "Save as SVG"),
        button("PNG", () => savePng(fileName, this.scene, this.#lit), "Save as PNG")));
  }

  get #cy() {
    return (this.#core ??= this.#start());
  }

  #start() {
    const cy = cytoscape({
      container: this.surface, style: STYLE, minZoom: 0.02, maxZoom: 4, pixelRatio: Math.max(devicePixelRatio, 1.5),
      autoungrabify: true, autounselectify: true, boxSelectionEnabled: false,
    });
    cy.on("tap", ({ target }) => this.choose(target === cy ? undefined : target.id()));
    cy.on("mouseover mouseout", "node, edge", ({ target, type }) => {
      target.toggleClass("pointed", type === "mouseover");
      this.surface.style.cursor = type === "mouseover" ? "pointer" : "";
      this.surface.title = type === "mouseover" ? this.#nameOf(target) : "";
    });
    cy.on("viewport", () => {
      this.#moved = true;
      this.#hint.hidden = true;
    });
    new ResizeObserver(() => {
      if (!this.surface.clientWidth) return;
      cy.resize(); // by itself it would wait, and a view that is shown again would start blank
      if (this.#size !== this.#currentSize()) this.#fit(this.#openingZoom());
    }).observe(this.surface);
    return cy;
  }

  /** In full, whereas a label may be cut. @param {import("cytoscape").Singular} element @returns {string} */
  #nameOf(element) {
    return element.data("name") ?? element.data("ends").map((/** @type {string} */ id) => this.#nameOf(this.#cy.getElementById(id))).join(" → ");
  }

  /** @param {Graph} graph @param {Layout} layout */
  show(graph, layout = layered) {
    this.#cy.resize();
    this.scene = layout(graph, this.#frame());
    this.#cy.batch(() => {
      this.#cy.elements().remove();
      this.#cy.add(elementsOf(this.scene));
    });
    this.#fit(this.#openingZoom());
    this.choose(this.chosen && this.has(this.chosen) ? this.chosen : undefined);
  }

  /** Calls `redraw`, and keeps the part in sight that the reader has moved to. @param {() => void} redraw */
  keepingSight(redraw) {
    const [moved, zoom, sight] = [this.#moved, this.#cy.zoom(), this.#cy.extent()];
    const middle = { x: sight.x1 + sight.w / 2, y: sight.y1 + sight.h / 2 };
    const [anchor] = descending(this.scene.nodes, ({ x, y }) => -Math.hypot(x - middle.x, y - middle.y));
    const before = anchor && this.#cy.getElementById(anchor.id).renderedPosition();
    redraw();
    const after = this.scene.nodes.find((node) => node.id === anchor?.id);
    if (moved && after) this.#cy.viewport({ zoom, pan: { x: before.x - after.x * zoom, y: before.y - after.y * zoom } });
  }

  /** @param {string} id */
  has(id) {
    return this.#cy.hasElementWithId(id);
  }

  /** Marks a node or an edge, and fades all that does not touch it. @param {string | undefined} id */
  choose(id) {
    this.chosen = id;
    const touching = this.scene.edges.filter((edge) => edge.id === id || edge.source === id || edge.target === id);
    const lit = id ? new Set([id, ...touching.flatMap((edge) => [edge.id, edge.source, edge.target])]) : this.highlight;
    this.#lit = lit;
    this.#cy.batch(() => {
      for (const element of this.#cy.elements("node[shape], node[owner], edge")) {
        element.toggleClass("faded", lit !== undefined && !lit.has(element.data("owner") ?? element.id()));
        element.toggleClass("chosen", element.id() === id);
      }
    });
    this.options.onChoose?.(id);
  }

  /** Chooses a node or an edge, and brings it into sight. @param {string} id */
  goTo(id) {
    if (!this.has(id)) this.options.reveal?.(id);
    if (!this.has(id)) return;
    this.choose(id);
    const element = this.#cy.getElementById(id);
    if (this.#cy.zoom() < READABLE_ZOOM) this.#cy.zoom(1);
    const [box, sight] = [element.boundingBox(), this.#cy.extent()];
    if (box.x1 < sight.x1 || box.x2 > sight.x2 || box.y1 < sight.y1 || box.y2 > sight.y2) this.#cy.center(element);
  }

  #frame() {
    return { width: this.#cy.width() - 2 * PADDING, height: this.#cy.height() - 2 * PADDING };
  }

  #currentSize() {
    return `${this.surface.clientWidth} ${this.surface.clientHeight}`;
  }

  /** A ring has no beginning to open on, and that of a very large graph says nothing. */
  #openingZoom() {
    return this.scene.nodes.length > MANY_NODES || this.scene.nodes.some((node) => node.outside) ? 0 : READABLE_ZOOM;
  }

  /** Shows all, or where that needs less than `leastZoom`, the part at Start. @param {number} leastZoom */
  #fit(leastZoom) {
    this.#size = this.#currentSize();
    this.#cy.resize();
    const [width, height] = [this.#cy.width(), this.#cy.height()];
    const bounds = boundsOf(this.scene);
    const fitting = zoomToFit(bounds, this.#frame());
    const partly = fitting < leastZoom;
    const zoom = partly ? clamp(this.#frame().width / bounds.width, leastZoom, 1) : clamp(fitting, this.#cy.minZoom(), NATURAL_ZOOM);
    const start = this.scene.nodes.find((node) => node.shape === "start") ?? { x: bounds.left, y: bounds.top };
    /** @param {number} room @param {number} low @param {number} high @param {number} focus */
    const offset = (room, low, high, focus) => {
      if ((high - low) * zoom <= room - PADDING) return (room - (low + high) * zoom) / 2;
      return clamp(room / 2 - focus * zoom, room - PADDING - high * zoom, PADDING - low * zoom);
    };
    const pan = { x: offset(width, bounds.left, bounds.right, start.x), y: offset(height, bounds.top, bounds.bottom, start.y) };
    this.#cy.viewport({ zoom, pan });
    this.#moved = false;
    this.#hint.hidden = !partly;
  }

  /** @param {number} factor */
  #zoomBy(factor) {
    this.#cy.zoom({ level: this.#cy.zoom() * factor, renderedPosition: { x: this.#cy.width() / 2, y: this.#cy.height() / 2 } });
  }

  /** Chooses the node after or before the chosen one, in reading order. @param {1 | -1} direction */
  #walk(direction) {
    const nodes = [...this.scene.nodes].sort((a, b) => direction * (a.y - b.y || a.x - b.x));
    const next = nodes[(nodes.findIndex((node) => node.id === this.chosen) + 1) % nodes.length];
    if (next) this.goTo(next.id);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    /** @type {Record<string, (() => unknown) | undefined>} */
    const actions = {
      arrowleft: () => this.#cy.panBy({ x: PAN_STEP, y: 0 }),
      arrowright: () => this.#cy.panBy({ x: -PAN_STEP, y: 0 }),
      arrowup: () => this.#cy.panBy({ x: 0, y: PAN_STEP }),
      arrowdown: () => this.#cy.panBy({ x: 0, y: -PAN_STEP }),
      "+": () => this.#zoomBy(1.25),
      "=": () => this.#zoomBy(1.25),
      "-": () => this.#zoomBy(0.8),
      0: () => this.#fit(0),
      n: () => this.#walk(1),
      p: () => this.#walk(-1),
      escape: () => this.choose(undefined),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}

/** A graph with a panel of controls and details beside it. @param {GraphCanvas} canvas @param {import("page/dom.js").Child[]} panel */
export const stage = (canvas, ...panel) => el("div", { class: "stage" }, canvas.element, el("aside", {}, ...panel));
