// Which part of a graph is in sight, and how large.
import { boundsOf, zoomToFit } from "page/graph/scene.js";
import { clamp, descending } from "page/lists.js";

/** @import {Scene} from "page/graph/scene.js" */

const PADDING = 12;
/** Below this the names cannot be read, so a larger graph opens on its beginning, at the second zoom or more. */
const READABLE_ZOOM = 0.6;
const EASY_ZOOM = 0.8;
const NATURAL_ZOOM = 1.2;

export class Camera {
  /** @type {Scene} */
  #scene = { nodes: [], edges: [] };
  /** @type {"opening" | "whole" | "moved"} what a change of size or of the graph must preserve */
  #aim = "opening";
  #size = { width: 0, height: 0 };
  #cy;

  /** @param {import("cytoscape").Core} cy */
  constructor(cy) {
    this.#cy = cy;
    cy.on("viewport", () => (this.#aim = "moved"));
  }

  /** The room that a layout has. */
  frame() {
    const surface = this.#cy.container();
    const canvas = surface?.querySelector("canvas");
    // Cytoscape paints again even if the size is the same. Its own width() would not tell that it shrank a hidden canvas.
    if (surface?.clientWidth !== canvas?.clientWidth || surface?.clientHeight !== canvas?.clientHeight) this.#cy.resize();
    return { width: this.#cy.width() - 2 * PADDING, height: this.#cy.height() - 2 * PADDING };
  }

  /** Where the nodes stay the same, so does the part that the reader has moved to. @param {Scene} scene */
  turnTo(scene) {
    const { x1, y1, w, h } = this.#cy.extent();
    const [before] = descending(this.#scene.nodes, ({ x, y }) => -Math.hypot(x - x1 - w / 2, y - y1 - h / 2));
    const places = new Map(scene.nodes.map((node) => [node.id, node]));
    const same = places.size === this.#scene.nodes.length && this.#scene.nodes.every(({ id }) => places.has(id));
    const after = same && this.#aim === "moved" && places.get(before?.id);
    this.#scene = scene;
    if (after) this.#cy.panBy({ x: (before.x - after.x) * this.#cy.zoom(), y: (before.y - after.y) * this.#cy.zoom() });
    else this.fit(this.#aim === "whole" ? "whole" : "opening");
  }

  /** Keeps the zoom and the middle that the reader has chosen. */
  resize() {
    const [before, now] = [this.#size, this.frame()];
    if (before.width === now.width && before.height === now.height) return;
    this.#size = now;
    if (this.#aim === "moved") this.#cy.panBy({ x: (now.width - before.width) / 2, y: (now.height - before.height) / 2 });
    else this.fit(this.#aim);
  }

  /** Shows all, but as an opening the part at Start, if all could not be read. @param {"opening" | "whole"} aim */
  fit(aim) {
    const [frame, bounds] = [(this.#size = this.frame()), boundsOf(this.#scene)];
    const fitting = zoomToFit(bounds, frame);
    const partly = aim === "opening" && fitting < READABLE_ZOOM;
    const zoom = partly ? clamp(frame.width / bounds.width, EASY_ZOOM, 1) : clamp(fitting, this.#cy.minZoom(), NATURAL_ZOOM);
    const start = this.#scene.nodes.find((node) => node.opens || node.shape === "start") ?? this.#scene.nodes[0] ?? { x: 0, y: 0 };
    /** @param {number} room @param {number} low @param {number} high @param {number} focus */
    const offset = (room, low, high, focus) => {
      if ((high - low) * zoom <= room - PADDING) return (room - (low + high) * zoom) / 2;
      return clamp(room / 2 - focus * zoom, room - PADDING - high * zoom, PADDING - low * zoom);
    };
    const pan = { x: offset(this.#cy.width(), bounds.left, bounds.right, start.x), y: offset(this.#cy.height(), bounds.top, bounds.bottom, start.y) };
    this.#cy.viewport({ zoom, pan });
    this.#aim = aim;
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#cy.zoom({ level: this.#cy.zoom() * factor, renderedPosition: { x: this.#cy.width() / 2, y: this.#cy.height() / 2 } });
  }

  /** Brings a node or an edge into sight, large enough to read. @param {string} id */
  reach(id) {
    const element = this.#cy.getElementById(id);
    if (this.#cy.zoom() < READABLE_ZOOM) this.#cy.zoom(1);
    const [box, sight] = [element.boundingBox(), this.#cy.extent()];
    if (box.x1 < sight.x1 || box.x2 > sight.x2 || box.y1 < sight.y1 || box.y2 > sight.y2) this.#cy.center(element);
  }

  seesAll() {
    const { x1, y1, x2, y2 } = this.#cy.extent();
    return this.#scene.nodes.every(({ x, y }) => x >= x1 && x <= x2 && y >= y1 && y <= y2);
  }
}
