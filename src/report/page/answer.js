// How a view of a question begins: with the answer in a sentence, and then what could mislead.
import { el } from "page/dom.js";

/** The figures of a group with fewer cases say little. src/analyses/headline.h has the same number. */
export const FEW_CASES = 10;

/** @param {string[]} sentences as an analysis wrote them */
export const answer = ([first, ...others]) =>
  el("div", { class: "answer" }, el("p", {}, first), others.length > 0 && el("ul", {}, ...others.map((sentence) => el("li", {}, sentence))));

/** A word of caution beside a name. @param {string} text */
export const caveat = (text) => el("span", { class: "caveat" }, text);

/**
 * The rows of a table as objects, by the names of its columns in the CSV file.
 * @param {{columns: string[], rows: unknown[][]}} table @returns {any[]}
 */
export const records = ({ columns, rows }) => rows.map((cells) => Object.fromEntries(columns.map((column, i) => [column, cells[i]])));
