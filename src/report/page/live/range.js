// Chooses a range of a column chart's bars, by dragging or by keyboard, and offers to keep or drop its cases.
import { el, fill, note } from "page/dom.js";
import { clamp } from "page/lists.js";
import { isLive } from "page/live/client.js";
import { keepOrDrop } from "page/live/drill.js";
import { change, follow, pointing, preview, state } from "page/state.js";

/**
 * @typedef {object} Bars
 * @property {string} key in the state
 * @property {string[]} edges where each bar begins, and where the last one ends
 * @property {string} cases the words that lead up to "from … to …"
 * @property {boolean} [open] a range always runs to the last bar, and has the cases above its beginning
 * @property {number} [first] the bar at which an open range begins while the state has none
 * @property {(first: number, end: number) => import("page/live/drill.js").Cases} casesOf
 */

/** @param {HTMLElement} frame */
const chartIn = (frame) => Chart.getChart(/** @type {HTMLCanvasElement} */ (frame.querySelector("canvas")));

/** @param {HTMLElement} frame @param {number} count of bars @param {(first: number, end: number) => import("page/state.js").Patch} patchOf */
function listenToDrags(frame, count, patchOf) {
  /** @param {PointerEvent} event */
  const barAt = (event) => clamp(chartIn(frame)?.scales.x.getValueForPixel(event.clientX - frame.getBoundingClientRect().x) ?? 0, 0, count - 1);
  /** @type {number | undefined} */
  let anchor;
  /** @param {PointerEvent} event @param {typeof change} apply */
  const reach = (event, apply) => anchor !== undefined && apply(patchOf(Math.min(anchor, barAt(event)), Math.max(anchor, barAt(event)) + 1));
  frame.addEventListener("pointerdown", (event) => {
    anchor = barAt(event);
    frame.setPointerCapture(event.pointerId);
  });
  frame.addEventListener("pointermove", (event) => reach(event, preview));
  frame.addEventListener("pointerup", (event) => reach(event, change));
  frame.addEventListener("lostpointercapture", () => (anchor = undefined));
}

/** Shades the range, in shares of the chart's width, so that it outlasts a resize well enough. @param {HTMLElement} frame @param {HTMLElement} shade @param {number[]} shares */
function place(frame, shade, [from, to]) {
  const chart = chartIn(frame);
  if (!chart) return;
  const { left, right, top, bottom } = chart.chartArea;
  const room = `(100% - ${chart.width - right + left}px)`;
  Object.assign(shade.style, { left: `calc(${left}px + ${room} * ${from})`, width: `calc(${room} * ${to - from})`, top: `${top}px`, height: `${bottom - top}px` });
}

/** @param {HTMLElement} frame of columnChart @param {Bars} bars */
export function rangePicker(frame, { key, edges, cases, open = false, first: preset, casesOf }) {
  if (!isLive) return false;
  pointing(key);
  const count = edges.length - 1;
  const patchOf = (/** @type {number} */ first, /** @type {number} */ end) => ({ [key]: `${first}-${open ? count : Math.max(end, first + 1)}` });
  /** @param {string} label @param {number} first the edge that it begins with @returns {HTMLSelectElement} */
  const list = (label, first) =>
    el("select", { "aria-label": `${cases} ${label}`, change: () => change(patchOf(Number(from.value), Number(to.value))) },
      ...edges.slice(first, first + count).map((edge, i) => el("option", { value: first + i }, edge)));
  const [from, to] = [list(open ? "over" : "from", 0), list("to", 1)];
  const [shade, actions] = [el("div", { class: "shade" }), el("span")];
  frame.classList.add("ranged");
  frame.append(shade);
  listenToDrags(frame, count, patchOf);

  function update() {
    const [first, end] = (state.text(key) ?? `${preset}-${count}`).split("-").map(Number);
    const isSet = first >= 0 && first < end && end <= count;
    [from.value, to.value, shade.hidden] = [String(isSet ? first : 0), String(isSet ? end : count), !isSet];
    fill(actions, isSet ? keepOrDrop(() => casesOf(first, end)) : note("or drag over the bars"));
    if (isSet) queueMicrotask(() => place(frame, shade, [first / count, end / count]));
  }
  return follow(el("div", { class: "range" }, ...(open ? [`${cases} over`, from] : [`${cases} from`, from, "to", to]), actions), update);
}
