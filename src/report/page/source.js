// Where the page gets its data. In report.html that is the JSON which src/report/*.c wrote into it.
import { required } from "page/dom.js";

/**
 * @typedef {object} Source
 * @property {string[]} keys those of the state on which the data depends. When one changes, it is loaded anew
 * @property {(question: URLSearchParams, signal: AbortSignal) => Promise<unknown>} load gives what report.js
 *   describes, for the values of `keys`. A newer question aborts `signal`. The message of a failure is shown
 */

/** @type {Source} */
export const source = { keys: [], load: async () => JSON.parse(required("#report-data").textContent ?? "") };
