// The question that a view asks on top of the selection: which milestones, which column, which miner.
import { el } from "page/dom.js";
import { form, optionFields } from "page/live/form.js";
import { addFilter } from "page/live/selection.js";
import { listsIn, listsPatch } from "page/live/words.js";
import { go } from "page/state.js";

/** @import {View} from "page/main.js" */

/**
 * @typedef {object} Purpose
 * @property {(given: import("page/live/words.js").Given[]) => string[]} tables that answer it
 * @property {boolean} [selects] its options are a filter, and join the selection
 * @property {string} [prompt] stands in place of the view until the question is asked. Without one, the view needs none
 *
 * @typedef {import("page/live/form.js").Form & Purpose} Asks
 */

/** @param {View} view */
const keyOf = (view) => `ask-${view.id}`;

/** @param {View} view */
export const askedIn = (view) => (view.asks ? listsIn(keyOf(view)).flat() : []);

/** @param {View} view */
export function questionForm(view) {
  if (!view.asks) return false;
  const { elements, read } = optionFields(view.asks, askedIn(view));
  const submit = () => (view.asks?.selects ? addFilter(read()) : go(view.id, listsPatch(keyOf(view), read().length ? [read()] : [])));
  return form(`The question of ${view.title}`, submit, ...elements, el("button", { class: "primary" }, "Show"));
}
