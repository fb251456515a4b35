// The filters in force, which the address holds. Each is a list of words; those of cases become a set of --and each.
import { listsIn, listsPatch, parse, partsOf, same } from "page/live/words.js";
import { go, state } from "page/state.js";

/** @typedef {string[]} Filter */
/** @typedef {{what: string, events: number, cases: number | null, set: number}} Removal `set` counts from 1, and is 0 for a filter of events */

/** These act on the whole log, wherever they stand among the filters of cases. */
const OF_NO_SET = ["--where", "--events-since", "--events-until", "--trim", "--top-variants", "--hours"];

export const filters = () => listsIn("filter");

/** @param {Filter} filter */
export const judgesCases = (filter) => !OF_NO_SET.includes(filter[0]);

/** @param {Filter} filter */
export const drops = (filter) => parse(filter).some(({ name }) => name === "invert");

/** @param {Filter[]} selection @param {string[]} question further options @returns {string[]} */
export function argumentsOf(selection, question = []) {
  const sets = selection.filter(judgesCases);
  // Without a set of its own, a deadline of the question would count for the last filter's --late.
  const apart = sets.at(-1)?.includes("--late") && question.includes("--within") ? ["--and"] : [];
  return [...selection.filter((filter) => !judgesCases(filter)).flat(), ...sets.flatMap((set, i) => (i ? ["--and", ...set] : set)), ...apart, ...question];
}

/** The column and the kind of a --where of which casemill takes any value, or else the option. @param {Filter} filter */
function subjectOf([option, condition]) {
  if (option !== "--where") return option;
  const [column, comparison] = partsOf(condition);
  return /^[=~]$/.test(comparison) ? `${column}=` : condition;
}

/** @param {Filter[]} selection */
export const select = (selection) => go(state.view(), listsPatch("filter", selection));

/** A filter of events joins its like, or takes its place, since that is how casemill reads the two. @param {Filter} filter @param {Filter} [replaced] */
export function addFilter(filter, replaced) {
  const selection = filters();
  const isLike = (/** @type {Filter} */ other) => same(other, filter) || (!judgesCases(filter) && subjectOf(other) === subjectOf(filter));
  const place = selection.findIndex((other) => (replaced ? same(other, replaced) : isLike(other)));
  if (place < 0) return select([...selection, filter]);
  const joins = !replaced && ["--where", "--hours"].includes(filter[0]) && !same(selection[place], filter);
  select(selection.with(place, joins ? [...selection[place], ...filter] : filter));
}

/** The entries of `removed` that belong to each filter. @param {Filter[]} selection @param {Removal[]} removals */
export function removalsByFilter(selection, removals) {
  const sets = selection.filter(judgesCases);
  /** @param {Filter} filter @param {Removal} removal */
  const names = (filter, { what }) => parse(filter).some(({ name, values }) => what.startsWith(`--${name} `) && (name !== "where" || what.includes(values[0].slice(0, 30))));
  return selection.map((filter) => removals.filter((removal) => (judgesCases(filter) ? removal.set === sets.indexOf(filter) + 1 : names(filter, removal))));
}

/** @type {Filter[][]} the selections so far, with the present one last */
const past = [];

/** Call it after each change of the state. A return to the selection before, as by Back, counts as undone. */
export function noteSelection() {
  if (same(past.at(-2), filters())) past.pop();
  else if (!same(past.at(-1), filters())) past.push(filters());
}

export const canUndo = () => past.length > 1 || filters().length > 0;

/** An address that was opened with filters has no past, and loses the last of them. */
export function undo() {
  if (past.length < 2) past.unshift(filters().slice(0, -1));
  select(past[past.length - 2]);
}
