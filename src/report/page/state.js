// The page's one state, which is its address: #map?measure=total&variant=3. Controls and links change it, and
// all that is shown follows it. A setting stays when the view changes, so no two views may share a key by chance.
import { el } from "page/dom.js";

/**
 * @typedef {Record<string, string | number | string[] | undefined>} Patch undefined removes a key, and a list repeats it
 * @typedef {{view: string, keys: URLSearchParams}} Address
 * @typedef {{scroll?: number}} Arrival by a link or through the history, which remembers how far it was scrolled
 */

/** @returns {Address} */
function readAddress() {
  // Keys may stand without a view, as in the #token=… that explore prints.
  const [view, ...query] = location.hash.slice(1).replace(/^(?=[^?]*=)/, "?").split("?");
  return { view, keys: new URLSearchParams(query.join("?")) };
}

let current = readAddress();

export const state = {
  view: () => current.view,
  /** @param {string} key */
  text: (key) => current.keys.get(key) ?? undefined,
  /** @param {string} key */
  list: (key) => current.keys.getAll(key),
  /** Undefined also where the address holds something else. @param {string} key */
  number(key) {
    const value = Number(current.keys.get(key) || NaN);
    return Number.isFinite(value) ? value : undefined;
  },
};

/** `at` names the element with that data-anchor, to which the view scrolls. */
const pointingKeys = new Set(["at"]);

/** Declares keys that point at something and are no setting, so that a link leaves them behind. @param {string[]} keys */
export const pointing = (...keys) => keys.forEach((key) => pointingKeys.add(key));

/** @param {Patch} patch @param {string} view @returns {Address} */
function patched(patch, view) {
  const keys = new URLSearchParams(current.keys);
  for (const [key, value] of Object.entries(patch)) {
    keys.delete(key);
    for (const item of [value ?? []].flat()) keys.append(key, String(item));
  }
  keys.sort();
  return { view, keys };
}

/** @param {string} view @param {Patch} patch */
const destination = (view, patch) => patched({ ...Object.fromEntries([...pointingKeys].map((key) => [key, undefined])), ...patch }, view);

/** @param {Address} address */
const hashOf = ({ view, keys }) => `#${view}${keys.size ? `?${keys}` : ""}`;

/** In full, because in a frame a bare hash would be taken for the outer page's. */
const currentUrl = () => location.href.split("#")[0] + hashOf(current);

/** @type {(arrival?: Arrival) => void} */
let listener = () => {};
/** @type {Map<number, number>} by entry of the history */
const scrolls = new Map();
let entry = 0;

/** Notes how far the entry that is left was scrolled. @param {number} next */
function enter(next = Math.random()) {
  scrolls.set(entry, scrollY);
  entry = next;
}

/** Calls `onChange` now, and after each change. @param {(arrival?: Arrival) => unknown} onChange */
export function watch(onChange) {
  function arrive() {
    current = readAddress();
    enter(history.state?.entry);
    history.replaceState({ entry }, "");
    onChange({ scroll: scrolls.get(entry) });
  }
  listener = onChange;
  history.scrollRestoration = "manual";
  addEventListener("popstate", arrive);
  arrive();
}

/** Shows a change without writing it, while a slider is dragged: browsers limit how often an address may change. @param {Patch} patch */
export function preview(patch) {
  current = patched(patch, current.view);
  listener();
}

/** Changes the state in place, with no step for Back. @param {Patch} patch */
export function change(patch) {
  current = patched(patch, current.view);
  history.replaceState({ entry }, "", currentUrl());
  listener();
}

/** Moves on to a view, so that Back returns. @param {string} view @param {Patch} patch */
export function go(view, patch = {}) {
  const from = hashOf(current);
  current = destination(view, patch);
  if (hashOf(current) !== from) {
    enter();
    history.pushState({ entry }, "", currentUrl());
  }
  listener({});
}

/** @type {WeakMap<Element, () => unknown>} */
const followers = new WeakMap();

/** Calls `update` now, and after each change while `element` is shown. @template {Element} T @param {T} element @param {() => unknown} update */
export function follow(element, update) {
  element.setAttribute("data-follows", "");
  followers.set(element, update);
  update();
  return element;
}

/** Updates all within `container` that follows the state. @param {Element} container */
export function updateFollowers(container) {
  for (const element of container.querySelectorAll("[data-follows]")) followers.get(element)?.();
}

/** A link that goes to a view, with the settings of the moment and `patch`. @param {string} view @param {Patch} patch @param {import("page/dom.js").Child[]} children */
export function link(view, patch, ...children) {
  /** @param {MouseEvent} event */
  function click(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(view, patch);
  }
  const anchor = el("a", { click }, ...children);
  return follow(anchor, () => anchor.setAttribute("href", hashOf(destination(view, patch))));
}
