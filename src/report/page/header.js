// The log's name and size, above the menu.
import { el, fill, required } from "page/dom.js";

/** @param {string} name @param {string[]} sizes */
export function showHeader(name, sizes) {
  fill(required("#log-name"), name);
  fill(required("#log-size"), ...sizes.map((size) => el("span", {}, size)));
}
