// A form for a few options, which gives their words. Filters set by hand and the views' questions are made of it.
import { action } from "page/controls.js";
import { el } from "page/dom.js";
import { fieldFor } from "page/live/fields.js";
import { optionNamed, parse } from "page/live/words.js";

/** @import {Given} from "page/live/words.js" */

/**
 * @typedef {object} Entry
 * @property {string} option its name. A switch has no field, and is always given
 * @property {string[]} [labels] one for each value
 * @property {string} [example]
 * @property {string} [first] its value in a new form
 * @property {boolean} [optional] it is left out while its fields are empty
 *
 * @typedef {{entries: Entry[], another?: string}} Form with `another`, a button of that text repeats the entries
 */

/** @param {Entry[]} entries @param {Given[]} given */
function rowOf(entries, given) {
  /** @returns {string} */
  const column = () => groups.find(({ option }) => option === "by")?.fields[0].read() ?? "";
  const groups = entries.map(({ option, labels = [], example = "", first = "", optional = false }) => {
    const { argument, values: count = 0, help } = optionNamed(option) ?? {};
    const [kinds, values] = [argument?.split(" ") ?? [], given.find(({ name }) => name === option)?.values ?? []];
    const fields = kinds.slice(0, count).map((kind, i) => fieldFor(kind, labels[i] ?? kind, values[i] ?? first, { example, column }, optional));
    for (const { element } of fields) element.title = `--${option}: ${help}`;
    return { option, optional, fields };
  });
  const read = () => groups.flatMap(({ option, optional, fields }) => {
    const values = fields.map((field) => field.read());
    return optional && !values.some(Boolean) ? [] : [`--${option}`, ...values];
  });
  return { element: el("div", { class: "fields" }, ...groups.flatMap(({ fields }) => fields.map((field) => field.element))), read };
}

/** A row ends where one of its options comes again. @param {string[]} words */
function rowsIn(words) {
  /** @type {Given[][]} */
  const rows = [[]];
  for (const given of parse(words)) {
    if (rows[rows.length - 1].some(({ name }) => name === given.name)) rows.push([]);
    rows[rows.length - 1].push(given);
  }
  return rows;
}

/** @param {Form} form @param {string[]} words what it holds at first */
export function optionFields({ entries, another }, words) {
  const list = el("div", { class: "rows" });
  /** @type {Set<ReturnType<typeof rowOf>>} */
  const rows = new Set();
  /** @param {Given[]} given */
  function add(given) {
    const row = rowOf(entries, given);
    if (rows.size) row.element.append(action("Remove", () => rows.delete(row) && row.element.remove()));
    rows.add(row);
    list.append(row.element);
    return row.element;
  }
  rowsIn(words).forEach(add);
  const addAnother = () => /** @type {HTMLElement | null} */ (add([]).querySelector("input, select"))?.focus();
  return { elements: [list, another !== undefined && action(another, addAnother)], read: () => [...rows].flatMap((row) => row.read()) };
}

/** @param {string} label @param {() => unknown} submit @param {import("page/dom.js").Child[]} children */
export function form(label, submit, ...children) {
  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    submit();
  }
  return el("form", { "aria-label": label, submit: onSubmit }, ...children);
}
