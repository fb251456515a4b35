// A graph with its toolbar, and a panel of controls, legend and details. It can be searched, saved and printed.
import { button } from "page/controls.js";
import { el, fill, note, whenReleased } from "page/dom.js";
import { GraphCanvas } from "page/graph/canvas.js";
import { picture, savePng, saveSvg } from "page/graph/export.js";
import { layered } from "page/graph/layered.js";
import { logName, report } from "page/report.js";
import { search } from "page/search.js";
import { change } from "page/state.js";

/** @import {Child} from "page/dom.js" */
/** @import {Caption, Scale} from "page/graph/export.js" */
/** @import {Graph, Layout} from "page/graph/scene.js" */

/**
 * @typedef {object} StageOptions
 * @property {string} title also the name of saved files
 * @property {import("page/graph/pointer.js").Pointer} pointer
 * @property {() => import("page/search.js").Findable} findable what search offers. The view brings in what is
 *   chosen, or says in its details why not
 * @property {Child[]} [controls]
 *
 * @typedef {object} Showing
 * @property {Graph} graph
 * @property {Layout} [layout] layered by default
 * @property {{name: string, ids: Set<string>}} [highlight] what stays bright while nothing is chosen
 * @property {string} subject for a saved picture: what the controls are set to
 * @property {Scale} [scale]
 * @property {(string | false)[]} legend sentences for the panel and for a saved picture
 * @property {Child[]} [status] for the panel alone
 * @property {Child[]} details of what is chosen
 */

/** @param {Scale} scale */
const scaleBar = ({ low, high, colours, tapers }) =>
  el("div", { class: "legend" }, low, el("span", { class: tapers && "tapers", style: `background: linear-gradient(90deg, ${colours})` }), high);

/** A picture of a part of the log must not pass for the whole. */
function selection() {
  const filters = report.removals.rows.filter((removal) => removal.events > 0).map((removal) => removal.what);
  return filters.length && !report.sections.changes ? [`Filtered by ${filters.join("; ")}`] : [];
}

export class Stage {
  #status = el("div", { class: "status", role: "status" });
  #details = el("div", { class: "details", "aria-live": "polite" });
  #hint = el("p", { class: "note hint", hidden: true }, "There is more: drag", el("span", { class: "touch" }, " with two fingers"), " to move, or press Fit.");
  #instead = el("div", { class: "instead", hidden: true });
  #printed = el("div", { class: "printed" });
  /** @type {Caption} */
  #caption = { title: "", lines: [] };
  #options;
  #canvas;
  #graph;

  /** Put `element` in the page before calling show. @param {StageOptions} options */
  constructor(options) {
    this.#options = options;
    this.#canvas = new GraphCanvas(options.title, { choose: (id) => this.choose(id), moved: () => (this.#hint.hidden = this.#canvas.camera.seesAll()) });
    this.#canvas.element.append(this.#hint);
    this.#graph = el("div", { class: "graph" }, this.#toolbar(), this.#canvas.element, this.#printed);
    const panel = el("aside", {}, el("h2", {}, options.title), ...(options.controls ?? []), this.#status, this.#details);
    this.element = el("div", { class: "stage" }, this.#graph, this.#instead, panel);

    // Paper gets the whole graph, and as lines rather than pixels.
    const print = () => this.#graph.offsetParent && fill(this.#printed, this.#picture().root);
    addEventListener("beforeprint", print);
    whenReleased(this.element, () => removeEventListener("beforeprint", print));
  }

  #toolbar() {
    const fileName = this.#options.title.toLowerCase().replaceAll(" ", "-");
    return el("div", { class: "toolbar" },
      search("Find by name", this.#options.findable, (item) => this.#find(String(item.id))),
      el("div", { class: "buttons" },
        button("−", () => this.#canvas.camera.zoomBy(0.8), "Zoom out"),
        button("+", () => this.#canvas.camera.zoomBy(1.25), "Zoom in"),
        button("Fit", () => this.#canvas.camera.fit("whole")),
        button("SVG", () => saveSvg(fileName, this.#picture()), "Save as SVG"),
        button("PNG", () => savePng(fileName, this.#picture()), "Save as PNG")));
  }

  #picture() {
    return picture(this.#canvas.scene, this.#canvas.lit, this.#caption);
  }

  /** @param {string} id */
  #find(id) {
    this.choose(id);
    if (this.#canvas.has(id)) this.#canvas.camera.reach(id);
    else this.#details.scrollIntoView({ block: "nearest" });
  }

  /** @param {string | undefined} id */
  choose(id) {
    change(this.#options.pointer.patch(id));
  }

  /** @param {Showing} showing */
  show({ graph, layout = layered, highlight, subject, scale, legend, status = [], details }) {
    const [chosen, sentences] = [this.#options.pointer.read(), legend.filter((sentence) => sentence !== false)];
    [this.#graph.hidden, this.#instead.hidden] = [false, true];
    this.#canvas.show(graph, layout, chosen, highlight?.ids);
    const lit = this.#canvas.has(chosen) ? this.#canvas.nameOf(chosen) : highlight?.name;
    this.#caption = { title: `${this.#options.title} · ${logName()}`, scale, lines: [subject, ...selection(), ...sentences, ...(lit ? [`Highlighted: ${lit}`] : [])] };
    this.#fillPanel([scale && scaleBar(scale), ...sentences.map((sentence) => note(sentence)), ...status], details);
  }

  /** Says why there is no graph, in its place. @param {Child[]} reason @param {Child[]} status */
  showNone(reason, status = []) {
    [this.#graph.hidden, this.#instead.hidden] = [true, false];
    fill(this.#instead, ...reason);
    this.#fillPanel(status, []);
  }

  /** The focus passes to the control of the same name, or else to the graph. @param {Child[]} status @param {Child[]} details */
  #fillPanel(status, details) {
    const focused = document.activeElement;
    fill(this.#status, ...status);
    fill(this.#details, ...details);
    if (!focused || focused.isConnected) return;
    const heir = [...this.#details.querySelectorAll("a")].find((control) => control.textContent === focused.textContent);
    (heir ?? this.#canvas.surface).focus({ preventScroll: true });
  }
}
