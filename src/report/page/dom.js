// Builds elements. Strings always become text nodes, so no name from a log is ever read as markup.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes
 *   a function listens to the event of its key, and false or undefined leaves the attribute out
 */

/** @template {Element} T @param {T} element @param {Attributes} attributes @param {Child[]} children */
function build(element, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key, value);
    else if (value !== undefined && value !== false) element.setAttribute(key, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/** Replaces what `element` holds. @template {Element} T @param {T} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren(...children.filter((child) => typeof child === "string" || child instanceof Node));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {Child[]} children
 */
export const el = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** An element that index.html has. @param {string} selector */
export const required = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} title @param {Child[]} children */
export const heading = (title, ...children) =>
  el("div", { class: "heading" }, el("h2", {}, title), el("p", {}, ...children));

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) =>
  el("section", { class: "card", "aria-label": title }, el("h3", {}, title), ...children);

/** Cards side by side, as far as there is room. @param {Child[]} cards */
export const columns = (...cards) => el("div", { class: "columns" }, ...cards);

/** Cards one above the other. @param {Child[]} cards */
export const stack = (...cards) => el("div", { class: "stack" }, ...cards);

/** @param {Child[]} children */
export const note = (...children) => el("p", { class: "note" }, ...children);

/** @typedef {[name: string, value: string | Node, remark?: string] | false} Fact */

/** @param {string} style @param {Fact[]} items */
function definitions(style, items) {
  const entries = items
    .filter((item) => item !== false)
    .map(([name, value, remark]) =>
      el("div", {}, el("dt", {}, name), el("dd", {}, value), remark && el("dd", { class: "remark" }, remark)));
  return el("dl", { class: style }, ...entries);
}

/** A list of names and values. @param {Fact[]} items */
export const facts = (...items) => definitions("facts", items);

/** A row of headline figures. @param {Fact[]} items */
export const tiles = (...items) => definitions("tiles", items);

/** A name, perhaps as a link, and its figure. @param {[name: Child, figure: string][]} entries */
export const tally = (entries) => el("ul", { class: "tally" }, ...entries.map(([name, figure]) => el("li", {}, el("span", {}, name), el("span", {}, figure))));

/** For what the browser would not free with `element`: a chart, a graph, a listener on the window. @param {Element} element @param {() => void} free */
export function whenReleased(element, free) {
  element.setAttribute("data-holds", "");
  element.addEventListener("release", free, { once: true });
}

/** Call it before removing what `container` holds. @param {Element} container */
export function release(container) {
  for (const element of container.querySelectorAll("[data-holds]")) element.dispatchEvent(new Event("release"));
}

/** Saves a file in the reader's downloads. @param {string} name @param {Blob} content */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
