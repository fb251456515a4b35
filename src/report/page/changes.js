// What differs between two snapshots, or two groups of cases, and ways to measure it. The data is from
// src/report/change_section.c or src/analyses/comparison.c.
import { BLUE, GREY, VERMILION, mix } from "page/colours.js";
import { note } from "page/dom.js";
import { count, counted, duration, fraction, percent, signed } from "page/format.js";
import { byName } from "page/graph/pointer.js";
import { END, START, derived, report } from "page/report.js";

/**
 * @template T
 * @typedef {[old: T, now: T]} Both
 */

/**
 * @typedef {{counts: Both<number>, waits?: Both<number | null>}} Figures a mean wait is null where a log lacks the step
 * @typedef {Figures & {source: number, target: number}} StepChange
 * @typedef {Figures & {id: number, name: string, starts: Both<number>, ends: Both<number>}} ActivityChange
 *
 * @typedef {object} Measure
 * @property {string} key
 * @property {string} name
 * @property {(item: Figures) => Both<number> | undefined} of undefined where the two logs cannot be compared
 * @property {(item: Figures) => number} weight how much its change matters
 * @property {(value: number) => string} show
 * @property {Both<string>} words for a fall and a rise
 */

/**
 * @returns {{names: Both<string>, added: number, removed: number, common: number, cases: Both<number>, timed: boolean,
 *   activities: ActivityChange[], activityCount: number, steps: StepChange[], stepCount: number}}
 */
export const changes = () => report.sections.changes ?? report.sections.comparison;

/** The name of a group, or undefined if two snapshots are compared. @param {number} side */
export const groupName = (side) => (report.sections.changes ? undefined : changes().names[side] || "(empty)");

export const CHANGE_POINTER = byName({ node: "activity", from: "from", to: "to" }, () => changes().activities);

const names = derived(() => new Map([[START, "Start"], [END, "End"], ...changes().activities.map(({ id, name }) => /** @type {const} */ ([id, name]))]));

/** @param {number} id */
export const nameOf = (id) => names().get(id) ?? "";

/** @param {StepChange} step */
export const stepName = (step) => `${nameOf(step.source)} → ${nameOf(step.target)}`;

/** @param {Both<number> | undefined} values */
export const difference = (values) => (values ? values[1] - values[0] : 0);

/** @param {Figures} item @returns {Both<number>} */
const perCase = ({ counts }) => [counts[0] / changes().cases[0], counts[1] / changes().cases[1]];

/** @param {Figures} item @returns {Both<number> | undefined} */
const waitsOf = ({ waits: [old, now] = [null, null] }) => (old === null || now === null ? undefined : [old, now]);

/** @type {Measure} */
export const BY_COUNT = {
  key: "frequency", name: "Frequency", of: (item) => item.counts, weight: (item) => Math.abs(difference(item.counts)), show: count, words: ["Rarer", "More frequent"],
};

/** @type {Measure} */
export const PER_CASE = { ...BY_COUNT, key: "per-case", name: "Frequency per case", of: perCase, weight: (item) => Math.abs(difference(perCase(item))), show: fraction };

/** @type {Measure} */
export const BY_WAIT = {
  key: "mean", name: "Mean waiting time", of: waitsOf, weight: (item) => Math.abs(difference(waitsOf(item))) * item.counts[1], show: duration, words: ["Faster", "Slower"],
};

/** +12%, new or gone. @param {Figures} item @param {Measure} measure */
export function verdict(item, measure) {
  if (!item.counts[0]) return groupName(1) ? "only there" : "new";
  if (!item.counts[1]) return groupName(1) ? "never there" : "gone";
  const values = measure.of(item);
  if (!values || !difference(values)) return "";
  return values[0] ? signed(difference(values) / values[0], (share) => percent(share)) : signed(values[1], measure.show);
}

/** From −1 for a fall by half or more, to 1 for a rise by as much. @param {Figures} item @param {Measure} measure */
export function strength(item, measure) {
  const values = measure.of(item);
  const share = values && difference(values) ? difference(values) / Math.max(...values) : 0;
  return Math.sign(share) * Math.sqrt(Math.min(2 * Math.abs(share), 1));
}

/** @param {number} value a strength @param {string} neutral */
export const colourOf = (value, neutral = GREY) => mix(neutral, value < 0 ? BLUE : VERMILION, Math.abs(value));

/** The file that has all steps. */
export const stepFile = () => `tables/${report.sections.changes ? "dfg-change" : "comparison"}.csv`;

export function omissions() {
  const omitted = changes().stepCount - changes().steps.length;
  return omitted > 0 && note(`This page leaves out ${counted(omitted, "step")} of little weight. ${stepFile()} has them all.`);
}
