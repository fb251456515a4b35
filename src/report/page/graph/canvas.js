// Draws a graph that can be moved, zoomed, clicked and walked by keyboard. What is chosen is the caller's to keep.
import { el, whenReleased } from "page/dom.js";
import { Camera } from "page/graph/camera.js";
import { STYLE, elementsOf } from "page/graph/elements.js";
import { descending } from "page/lists.js";

/** @import {Graph, Layout, Scene} from "page/graph/scene.js" */

const PAN_STEP = 80;
const SMALL_EDGES = 120;
const KEYS = "Arrows move, + and - zoom, 0 shows all. N and P choose the next and previous node, and E and Shift+E its edges.";

/**
 * Where the page scrolls, the wheel and one finger are the page's. Ctrl with the wheel, or two fingers, are the graph's.
 * @param {HTMLElement} frame around the element on which Cytoscape listens
 */
function leaveScrollingToPage(frame) {
  /** @param {Event} event */
  function intercept(event) {
    const { ctrlKey, metaKey, touches = [] } = /** @type {WheelEvent & Partial<TouchEvent>} */ (event);
    const pageScrolls = document.documentElement.scrollHeight > innerHeight;
    if (pageScrolls && !ctrlKey && !metaKey && touches.length < 2) event.stopPropagation();
  }
  for (const type of ["wheel", "touchstart", "touchmove"]) frame.addEventListener(type, intercept, { capture: true, passive: true });
}

/**
 * Cytoscape paints through caches of pictures, which pay only where a large graph is moved. Filling them takes a
 * third of the time to a small graph's first picture, and it has no option to leave them out.
 * @param {import("cytoscape").Core} cy @param {boolean} isSmall
 */
function choosePainting(cy, isSmall) {
  const renderer = /** @type {any} */ (cy).renderer();
  renderer.drawLayeredElements = isSmall ? renderer.drawElements : Object.getPrototypeOf(renderer).drawLayeredElements;
}

export class GraphCanvas {
  /** @type {Scene} */
  scene = { nodes: [], edges: [] };
  /** @type {Set<string> | undefined} the ids that are not faded, if any are */
  lit;
  /** @type {string | undefined} */
  #chosen;
  /** @type {string | undefined} a choice that needs no bringing into sight */
  #clicked;
  /** @type {string | undefined} the node whose edges the keyboard walks */
  #hub;
  #drawn = "";
  /** @type {{cy: import("cytoscape").Core, camera: Camera} | undefined} */
  #started;

  /**
   * Put `element` in the page before calling show.
   * @param {string} label @param {{choose: (id: string | undefined) => void, moved: () => void}} listener
   */
  constructor(label, listener) {
    this.listener = listener;
    this.surface = el("div", { class: "surface", tabindex: 0, role: "application", "aria-label": `${label}. ${KEYS}`, keydown: (event) => this.#onKey(event) });
    this.element = el("div", { class: "canvas" }, this.surface);
    leaveScrollingToPage(this.element);
  }

  get #cy() {
    return (this.#started ??= this.#start()).cy;
  }

  get camera() {
    return (this.#started ??= this.#start()).camera;
  }

  #start() {
    const cy = cytoscape({
      container: this.surface, style: STYLE, minZoom: 0.02, maxZoom: 4,
      autoungrabify: true, autounselectify: true, boxSelectionEnabled: false,
    });
    const camera = new Camera(cy);
    cy.on("tap", ({ target }) => this.listener.choose((this.#clicked = target === cy ? undefined : target.id())));
    cy.on("mouseover mouseout", "node, edge", ({ target, type }) => {
      target.toggleClass("pointed", type === "mouseover");
      this.surface.style.cursor = type === "mouseover" ? "pointer" : "";
      this.surface.title = type === "mouseover" ? this.nameOf(target.id()) : "";
    });
    cy.on("viewport", this.listener.moved);
    // By itself Cytoscape would wait, and a view that is shown again would start blank.
    const observer = new ResizeObserver(() => this.surface.clientWidth && camera.resize());
    observer.observe(this.surface);
    whenReleased(this.element, () => {
      observer.disconnect();
      cy.destroy();
    });
    return { cy, camera };
  }

  /** In full, whereas a label may be cut. @param {string} id @returns {string} */
  nameOf(id) {
    const element = this.#cy.getElementById(id);
    return element.data("name") ?? element.data("ends").map((/** @type {string} */ end) => this.nameOf(end)).join(" → ");
  }

  /** @param {string | undefined} id @returns {id is string} */
  has(id) {
    return [...this.scene.nodes, ...this.scene.edges].some((part) => part.id === id);
  }

  /**
   * Lays `graph` out unless it is drawn already, and fades all that does not touch what is chosen.
   * @param {Graph} graph @param {Layout} layout @param {string | undefined} chosen
   * @param {Set<string>} [highlight] what stays bright while nothing is chosen
   */
  show(graph, layout, chosen, highlight) {
    const description = JSON.stringify(graph);
    const isNew = description !== this.#drawn;
    this.#drawn = description;
    if (isNew) this.#draw(graph, layout);
    const id = this.has(chosen) ? chosen : undefined;
    if (id && (isNew || (id !== this.#chosen && id !== this.#clicked))) this.camera.reach(id);
    // A way that is newly lit must not lie outside the part that the reader had moved to.
    if (!id && highlight && String([...highlight]) !== String([...(this.lit ?? [])])) this.camera.fit("opening");
    this.#clicked = undefined;
    this.#mark(id, highlight);
    this.listener.moved();
  }

  /** @param {Graph} graph @param {Layout} layout */
  #draw(graph, layout) {
    this.scene = layout(graph, this.camera.frame());
    choosePainting(this.#cy, graph.edges.length <= SMALL_EDGES);
    this.#cy.batch(() => {
      this.#cy.elements().remove();
      this.#cy.add(elementsOf(this.scene));
    });
    this.camera.turnTo(this.scene);
  }

  /** @param {string | undefined} id @param {Set<string>} [highlight] */
  #mark(id, highlight) {
    this.#chosen = id;
    if (!this.scene.edges.some((edge) => edge.id === id)) this.#hub = id;
    const touching = this.scene.edges.filter((edge) => edge.id === id || edge.source === id || edge.target === id);
    const lit = (this.lit = id ? new Set([id, ...touching.flatMap((edge) => [edge.id, edge.source, edge.target])]) : highlight);
    this.#cy.batch(() => {
      for (const element of this.#cy.elements("node[shape], node[owner], edge")) {
        element.toggleClass("faded", lit !== undefined && !lit.has(element.data("owner") ?? element.id()));
        element.toggleClass("chosen", element.id() === id);
      }
    });
  }

  /** Chooses the part after or before `from`. @param {{id: string}[]} parts @param {string | undefined} from @param {boolean} backwards */
  #walk(parts, from, backwards) {
    const ids = (backwards ? parts.toReversed() : parts).map((part) => part.id);
    if (ids.length) this.listener.choose(ids[(ids.indexOf(from ?? "") + 1) % ids.length]);
  }

  /** In reading order. @param {boolean} backwards */
  #walkNodes(backwards) {
    this.#walk(this.scene.nodes.toSorted((a, b) => a.y - b.y || a.x - b.x), this.#hub, backwards);
  }

  /** Those of the node that was last chosen, or else all, the heaviest first. @param {boolean} backwards */
  #walkEdges(backwards) {
    const edges = this.scene.edges.filter((edge) => !this.#hub || edge.source === this.#hub || edge.target === this.#hub);
    this.#walk(descending(edges, (edge) => edge.weight ?? 1), this.#chosen, backwards);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    /** @type {Record<string, (() => unknown) | undefined>} */
    const actions = {
      arrowleft: () => this.#cy.panBy({ x: PAN_STEP, y: 0 }),
      arrowright: () => this.#cy.panBy({ x: -PAN_STEP, y: 0 }),
      arrowup: () => this.#cy.panBy({ x: 0, y: PAN_STEP }),
      arrowdown: () => this.#cy.panBy({ x: 0, y: -PAN_STEP }),
      "+": () => this.camera.zoomBy(1.25),
      "=": () => this.camera.zoomBy(1.25),
      "-": () => this.camera.zoomBy(0.8),
      0: () => this.camera.fit("whole"),
      n: () => this.#walkNodes(false),
      p: () => this.#walkNodes(true),
      e: () => this.#walkEdges(event.shiftKey),
      escape: () => this.listener.choose(undefined),
    };
    const action = actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
