// Labelled controls, made of the browser's own, so that they work by keyboard. Each shows and changes one key of
// the state, and holds no value itself.
import { el } from "page/dom.js";
import { clamp } from "page/lists.js";
import { change, follow, preview, state } from "page/state.js";

/** @import {Patch} from "page/state.js" */

let idCount = 0;
export const newId = () => `control-${++idCount}`;

/** Redraws once a frame while it is dragged. @param {import("page/dom.js").Attributes} attributes @param {(position: number) => Patch} patchOf */
function range(attributes, patchOf) {
  let frame = 0;
  /** @param {(patch: Patch) => void} apply */
  function soon(apply) {
    const patch = patchOf(input.valueAsNumber);
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => apply(patch));
  }
  const input = el("input", { type: "range", ...attributes, input: () => soon(preview), change: () => soon(change) });
  return input;
}

/** A slider over whole numbers. @param {string} label @param {string} key @param {number} min */
export function slider(label, key, min) {
  const input = range({ id: newId(), min }, (position) => ({ [key]: position }));
  const caption = el("span");
  return {
    element: el("div", { class: "control" }, el("label", { for: input.id }, label), caption, input),
    /** Gives its value. One above `max` stays in the state, for when there is more again. @param {number} first @param {number} max */
    within(first, max) {
      const value = clamp(Math.round(state.number(key) ?? first), min, Math.max(min, max));
      Object.assign(input, { max, value, disabled: max <= min });
      return value;
    },
    /** @param {string} text */
    describe(text) {
      input.ariaValueText = caption.textContent = text;
    },
  };
}

/**
 * @typedef {object} Scale
 * @property {number} first its value while the state has none
 * @property {number[]} stops for the slider and the arrow keys, ascending
 * @property {number} min
 * @property {number} [max]
 * @property {boolean} [whole]
 */

/** A comma is a decimal point, but in a whole number both may group thousands. @param {string} text @param {Scale} scale */
function parseNumber(text, { whole }) {
  if (whole) return /^(\d+|\d{1,3}([,.' ]\d{3})+)$/.test(text) ? Number(text.replace(/\D/g, "")) : NaN;
  return /^[-−]?(\d+[.,]?\d*|[.,]\d+)(e-?\d+)?$/.test(text) ? Number(text.replace(",", ".").replace("−", "-")) : NaN;
}

/** @param {number | undefined} value @param {Scale} scale @returns {value is number} */
const isOn = (value, { min, max = Infinity }) => value !== undefined && value >= min && value <= max;

/** @param {Scale} scale */
const wanted = ({ whole, min, max }) => `Type a ${whole ? "whole " : ""}number ${max === undefined ? `of at least ${min}` : `from ${min} to ${max}`}.`;

/** A threshold that can be typed exactly, or slid. Emptied, it has its first value again. @param {string} label @param {string} key @param {() => Scale} scale */
export function threshold(label, key, scale) {
  const problem = el("p", { id: newId(), class: "problem", role: "alert" });
  const typed = el("input", {
    type: "text", id: newId(), class: "typed", role: "spinbutton", inputmode: "decimal", autocomplete: "off", "aria-describedby": problem.id,
    input: onTyping, keydown: onKey, blur: showValue,
  });
  const slid = range({ "aria-label": `${label}, slider` }, (position) => ({ [key]: scale().stops[position] }));
  let typing = false;

  function value() {
    const given = state.number(key);
    return isOn(given, scale()) ? given : scale().first;
  }
  /** @param {string} text */
  function complain(text) {
    problem.textContent = text;
    typed.ariaInvalid = String(text !== "");
  }
  function showValue() {
    typed.value = String(value());
    complain("");
  }
  function onTyping() {
    const text = typed.value.trim();
    const number = text ? parseNumber(text, scale()) : undefined;
    if (text && !isOn(number, scale())) return complain(`${wanted(scale())} The graph is still at ${value()}.`);
    complain("");
    typing = true;
    change({ [key]: number });
    typing = false;
  }
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    const { stops } = scale();
    change({ [key]: (event.key === "ArrowUp" ? stops.find((stop) => stop > value()) : stops.findLast((stop) => stop < value())) ?? value() });
  }
  function update() {
    const { stops, first } = scale();
    Object.assign(slid, { max: stops.length - 1, value: stops.filter((stop) => stop < value()).length, ariaValueText: value() });
    Object.assign(typed, { placeholder: first, ariaValueNow: value() });
    if (!typing) showValue();
  }
  return { element: follow(el("div", { class: "control" }, el("label", { for: typed.id }, label), typed, slid, problem), update), value };
}

/**
 * A drop-down list. The state holds the `key` of an item.
 * @template {{key: string, name: string}} Item
 * @param {string} label @param {string} key @param {Item[]} items @param {Item} first @param {Patch} besides what else a choice changes
 */
export function choice(label, key, items, first = items[0], besides = {}) {
  const value = () => items.find((item) => item.key === state.text(key)) ?? first;
  const options = items.map((item) => el("option", { value: item.key }, item.name));
  const select = el("select", { id: newId(), change: (event) => change({ ...besides, [key]: event.target.value }) }, ...options);
  follow(select, () => (select.value = value().key));
  return { element: el("div", { class: "control" }, el("label", { for: select.id }, label), select), value };
}

/** @param {Node | string} content @param {() => unknown} click @param {string} [label] where the content is a sign */
export const button = (content, click, label) =>
  el("button", { type: "button", click, "aria-label": label, title: label }, content);

/** A button that looks like a link. @param {string} text @param {() => unknown} click */
export const action = (text, click) => el("button", { type: "button", class: "link", click }, text);
