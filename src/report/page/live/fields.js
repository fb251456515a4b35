// The fields of one option, by what it takes. Names are completed from the log.
import { newId } from "page/controls.js";
import { el, fill } from "page/dom.js";
import { Latest, ask, log } from "page/live/client.js";
import { partsOf } from "page/live/words.js";

/** @typedef {{element: HTMLElement, read: () => string}} Field */
/** @typedef {(label: string, first: string, context: Context) => Field} Maker */
/** @typedef {{example: string, column: () => string}} Context `column` is that of the row's --by */

const SUGGESTIONS = 50;

/** @type {Record<string, string>} */
const COMPARISONS = { "=": "is", "!=": "is not", "~": "matches", "!~": "does not match", "<": "<", "<=": "≤", ">": ">", ">=": "≥" };

/** @param {string} label @param {HTMLInputElement | HTMLSelectElement} control @param {Node[]} besides @returns {Field} */
function labelled(label, control, ...besides) {
  control.id = newId();
  return { element: el("div", { class: "field" }, el("label", { for: control.id }, label), control, ...besides), read: () => control.value };
}

/** @param {string} label @param {string} first @param {[value: string, text: string][]} entries */
export const listField = (label, first, entries) =>
  labelled(label, el("select", {}, ...entries.map(([value, text]) => el("option", { value, selected: value === first }, text))));

/** @type {Maker} */
const textField = (label, first, { example }) => labelled(label, el("input", { value: first, placeholder: example, autocomplete: "off", size: Math.max(example.length, 8) }));

/** @param {string} label @param {string} first @param {() => string} column */
function completedField(label, first, column) {
  const [list, asking] = [el("datalist", { id: newId() }), new Latest()];
  /** @param {string[]} values */
  const offer = (values) => fill(list, ...values.map((value) => el("option", { value })));
  const complete = () =>
    asking.run((signal) => ask("values", { column: column(), text: input.value, limit: SUGGESTIONS }, signal), ({ values }) => offer(values), () => offer([]));
  /** @type {HTMLInputElement} */
  const input = el("input", { value: first, list: list.id, autocomplete: "off", focus: complete, input: complete });
  return labelled(label, input, list);
}

/** @type {Maker} */
const activityField = (label, first) => completedField(label, first, () => log.roles.activity);

/** @type {Maker} */
function columnField(label, first) {
  const columns = new Set([...log.columns, log.roles.resource, log.roles.activity, first].flatMap((name) => name || []));
  return listField(label, first, [...columns].map((name) => [name, name]));
}

/** @type {Maker} */
function conditionField(_, first, context) {
  const parts = partsOf(first);
  const [column, comparison] = [columnField("Column", parts[0], context), listField("Test", parts[1], Object.entries(COMPARISONS))];
  const fields = [column, comparison, completedField("Value", parts[2], column.read)];
  return { element: el("div", { class: "fields" }, ...fields.map((field) => field.element)), read: () => fields.map((field) => field.read()).join("") };
}

/** @type {Maker} */
const groupField = (label, first, { column }) => completedField(label, first, column);

/** @type {Record<string, Maker | undefined>} by the word that stands for a value in the help */
const MAKERS = { A: activityField, B: activityField, COL: columnField, "COL=VALUE": conditionField, X: groupField, Y: groupField };

/** @param {string} kind of value, as in the help @param {string} label @param {string} first @param {Context} context @param {boolean} optional */
export function fieldFor(kind, label, first, context, optional) {
  const words = kind.split("|");
  if (!words.every((word) => /^[a-z]+$/.test(word))) return (MAKERS[kind] ?? textField)(label, first, context);
  return listField(label, first, [...(optional ? [""] : []), ...words].map((word) => [word, word || "none"]));
}
