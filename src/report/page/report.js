// The data that src/report/*.c writes. Durations are seconds, and times are milliseconds. The source may replace it,
// so no module reads it as it loads.
import { counted, setWorkingTime } from "page/format.js";

/**
 * @template Row
 * @typedef {{rows: Row[], omitted: number}} Table the strongest rows, and how many others there are
 */

/**
 * @typedef {{id: number, name: string, events: number, cases: number, starts: number, ends: number,
 *   work: number, repeatCases: number}} Totals an activity or a resource
 * @typedef {{source: number, target: number, count: number}} Link
 * @typedef {Link & {back: number, cases: number, total: number, min: number, median: number, p95: number,
 *   max: number}} Step `back` counts the opposite step, and the rest are waiting times
 * @typedef {{rank: number, cases: number, length: number, total: number, activities: number[]}} Variant
 * @typedef {{resource: number, sum: number, links: number[]}} Radar `links` alternates ids and counts
 *
 * @typedef {object} Report
 * @property {number} events
 * @property {number} cases
 * @property {number} largestCase
 * @property {boolean} timed
 * @property {string | null} calendar the working time that durations count
 * @property {number} firstTime
 * @property {number} lastTime
 * @property {number} waiting over all steps
 * @property {{total: number, min: number, median: number, p95: number, max: number}} duration of cases
 * @property {Table<{low: number, high: number, cases: number}>} durationBins
 * @property {number} timelineOrigin
 * @property {number} timelineWidth
 * @property {Table<{events: number, starts: number, ends: number}>} timeline
 * @property {Record<string, number>} quality
 * @property {{read: number, used: number, rejected: number, filtered: number}} rows
 * @property {Table<{what: string, events: number, cases: number | null}>} removals
 * @property {Table<{table: string, unmatched: number}>} joins
 * @property {Table<{name: string}>} files
 * @property {string} version
 * @property {Record<string, unknown>} settings
 * @property {Table<{key: string, option: string, help: string}>} options what the keys of `settings` stand for
 * @property {number} minCount
 * @property {number} minDependency
 * @property {number | null} minHandover
 * @property {Table<Totals>} activities
 * @property {Table<Step>} steps
 * @property {Table<Variant>} variants
 * @property {Table<Totals>} resources
 * @property {Table<Link>} handovers
 * @property {Table<Radar>} partners
 * @property {Table<Radar>} tasks
 * @property {Record<string, any>} sections
 */

/** Ids that no activity and no resource has. */
export const START = -2;
export const END = -1;

/** @type {Report} */
export let report;
/** @type {Map<number, Totals>} */
export let activities;
/** @type {Map<number, Totals>} */
export let resources;
/** @type {Totals[]} */
export let busiestActivities;
/** @type {Link[]} the directly-follows graph, with Start and End, the strongest first */
export let paths;

/** Turns the rows of a table into objects. @param {any} value */
export function unpacked(value) {
  if (!value?.columns) return value;
  const columns = /** @type {string[]} */ (value.columns.split(" "));
  const rows = value.rows.map((/** @type {unknown[]} */ cells) => {
    /** @type {Record<string, unknown>} */
    const row = {};
    columns.forEach((column, i) => (row[column] = cells[i]));
    return row;
  });
  return { rows, omitted: value.omitted };
}

/** Makes what the source gave the page's data. @param {any} data */
export function adopt({ settings, sections, ...rest }) {
  // Explore leaves out the parts that the view does not need.
  const none = { rows: [], omitted: 0 };
  const parts = { variants: none, resources: none, handovers: none, partners: none, tasks: none };
  report = /** @type {any} */ ({ ...parts, ...Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, unpacked(value)])), settings, sections });
  setWorkingTime(Boolean(report.calendar));
  activities = new Map(report.activities.rows.map((activity) => [activity.id, activity]));
  resources = new Map(report.resources.rows.map((resource) => [resource.id, resource]));
  busiestActivities = report.activities.rows.toSorted((a, b) => b.events - a.events);
  paths = [...report.steps.rows, ...boundaryLinks(report.activities.rows)].sort(strongestFirst);
}

/** Works something out from the data when it is first needed, and again for new data. @template T @param {() => T} compute @returns {() => T} */
export function derived(compute) {
  /** @type {WeakMap<Report, T>} */
  const known = new WeakMap();
  return () => {
    if (!known.has(report)) known.set(report, compute());
    return /** @type {T} */ (known.get(report));
  };
}

/** How many rows the whole log has. @param {Table<unknown>} table */
export const sizeOf = (table) => table.rows.length + table.omitted;

/** Every event but the first of its case ends a step. */
export const stepCount = () => report.events - report.cases;

/** @returns {string} */
export function logName() {
  const others = sizeOf(report.files) - 1;
  return report.sections.changes?.names.join(" → ") ?? (report.files.rows[0]?.name ?? "Event log") + (others > 0 ? ` and ${counted(others, "other file")}` : "");
}

/** @param {Map<number, Totals>} nodes @param {string} kind @param {number} id */
const nameIn = (nodes, kind, id) => (id === START ? "Start" : id === END ? "End" : (nodes.get(id)?.name ?? `(a rare ${kind})`));

/** @param {number} id */
export const activityName = (id) => nameIn(activities, "activity", id);

/** @param {number} id */
export const resourceName = (id) => nameIn(resources, "resource", id);

/** @param {{source: number, target: number}} link */
export const stepName = (link) => `${activityName(link.source)} → ${activityName(link.target)}`;

/** The links from Start and to End. @param {Totals[]} nodes @returns {Link[]} */
export function boundaryLinks(nodes) {
  return nodes
    .flatMap((node) => [
      { source: START, target: node.id, count: node.starts },
      { source: node.id, target: END, count: node.ends },
    ])
    .filter((link) => link.count > 0);
}

/** @param {Link} link @returns {link is Step} */
export const isStep = (link) => "back" in link;

/** @param {{source: number, target: number}} link */
export const linkId = (link) => `${link.source}_${link.target}`;

/** For sorting: the most frequent first, and ties by name. @param {Link} a @param {Link} b */
export const strongestFirst = (a, b) => b.count - a.count || a.source - b.source || a.target - b.target;

/** @param {Link} link */
export function dependencyOf(link) {
  const back = isStep(link) && link.source !== link.target ? link.back : 0;
  return (link.count - back) / (link.count + back + 1);
}
