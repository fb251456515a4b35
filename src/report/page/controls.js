// Labelled controls, made of the browser's own, so that they work by keyboard.
import { el } from "page/dom.js";

let idCount = 0;
const newId = () => `control-${++idCount}`;

/** Runs `action` once before the next frame, however often a control asks. @param {() => void} action */
function oncePerFrame(action) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      action();
    });
  };
}

/**
 * A slider over whole numbers, with a caption that the caller keeps true.
 * @param {string} label @param {{min: number, max: number, value: number}} range @param {() => void} change
 */
export function slider(label, range, change) {
  const input = el("input", { type: "range", id: newId(), ...range, input: oncePerFrame(change) });
  const caption = el("span");
  return {
    element: el("div", { class: "control" }, el("label", { for: input.id }, label), caption, input),
    value: () => input.valueAsNumber,
    /** @param {string} text @param {number} max */
    describe(text, max = Number(input.max)) {
      input.max = String(max);
      input.disabled = max <= range.min;
      input.setAttribute("aria-valuetext", text);
      caption.textContent = text;
    },
  };
}

/**
 * A threshold that can be typed exactly, or slid along `stops`, which ascend.
 * @param {string} label @param {number[]} stops @param {number} initial @param {() => void} change
 */
export function threshold(label, stops, initial, change) {
  const changeSoon = oncePerFrame(change);
  const typed = el("input", { type: "number", id: newId(), step: "any", input: onTyping });
  const slid = el("input", { type: "range", max: stops.length - 1, "aria-label": `${label}, slider`, input: onSliding });
  let value = initial;

  /** @param {number} next */
  function moveTo(next) {
    value = next;
    slid.valueAsNumber = stops.filter((stop) => stop < value).length;
    slid.setAttribute("aria-valuetext", String(value));
  }
  /** @param {number} next */
  function set(next) {
    moveTo(next);
    typed.value = String(next);
  }
  function onTyping() {
    if (Number.isFinite(typed.valueAsNumber)) moveTo(typed.valueAsNumber);
    changeSoon();
  }
  function onSliding() {
    set(stops[slid.valueAsNumber]);
    changeSoon();
  }
  set(initial);
  const element = el("div", { class: "control" }, el("label", { for: typed.id }, label), typed, slid);
  return { element, value: () => value, set };
}

/**
 * A drop-down list, which starts on its first item.
 * @template {{name: string}} Item
 * @param {string} label @param {Item[]} items @param {() => void} change
 */
export function choice(label, items, change) {
  const select = el("select", { id: newId(), change }, ...items.map((item) => el("option", {}, item.name)));
  return {
    element: el("div", { class: "control" }, el("label", { for: select.id }, label), select),
    value: () => items[select.selectedIndex],
    /** @param {Item} item */
    set(item) {
      select.selectedIndex = items.indexOf(item);
    },
  };
}

/** @param {Node | string} content @param {() => unknown} click @param {string} [label] where the content is a sign */
export const button = (content, click, label) =>
  el("button", { type: "button", click, "aria-label": label, title: label }, content);

/** A button that looks like a link. @param {string} text @param {() => unknown} click */
export const action = (text, click) => el("button", { type: "button", class: "link", click }, text);

/**
 * A search field that suggests `items`, and picks one on Enter or on a click.
 * @template {{name: string}} Item
 * @param {string} label @param {() => Item[]} items @param {(item: Item) => void} pick
 */
export function search(label, items, pick) {
  const suggestions = el("div", { class: "suggestions" });
  const input = el("input", { type: "search", placeholder: label, "aria-label": label, input: suggest });

  /** @param {Item} item */
  function choose(item) {
    input.value = "";
    input.focus();
    suggest();
    pick(item);
  }
  function suggest() {
    const text = input.value.trim().toLowerCase();
    const matches = text ? items().filter((item) => item.name.toLowerCase().includes(text)) : [];
    const isExact = (/** @type {Item} */ item) => Number(item.name.toLowerCase() === text);
    matches.sort((a, b) => isExact(b) - isExact(a));
    suggestions.replaceChildren(...matches.slice(0, 8).map((item) => button(item.name, () => choose(item))));
    if (text && !matches.length) suggestions.append(el("p", { role: "status" }, "Nothing has that name."));
  }
  input.addEventListener("keydown", (event) => {
    if (event.key === "Enter") suggestions.querySelector("button")?.click();
  });
  return el("div", { class: "search", role: "search" }, input, suggestions);
}
