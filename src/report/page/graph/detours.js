// How often cases get from one shown activity to another by way of hidden ones.
import { groupBy, sumOf } from "page/lists.js";
import { END, START, activities, derived, linkId, paths, report } from "page/report.js";

/** @import {Link} from "page/report.js" */

/** @typedef {Link & {cases: number, exact: boolean, detour: true}} Detour */

const MOST_ROUNDS = 100;
/** A flow below this share of what set out is not followed further. */
const TRICKLE = 1e-5;

const leaving = derived(() => groupBy(paths, (link) => link.source));

const holdsEveryCase = () => sumOf(report.variants.rows, (variant) => variant.cases * variant.activities.length) === report.events;

/** @param {Map<number, number>} sums @param {number} key @param {number} amount */
const add = (sums, key, amount) => sums.set(key, (sums.get(key) ?? 0) + amount);

/** @param {Link[]} ways @param {Set<number>} shown @returns {Detour[]} */
function countInVariants(ways, shown) {
  const detours = new Map(ways.map((way) => [linkId(way), { ...way, count: 0, cases: 0, exact: true, detour: /** @type {const} */ (true) }]));
  for (const variant of report.variants.rows) {
    const stops = [START, ...variant.activities, END].map((id, place) => ({ id, place })).filter(({ id }) => shown.has(id));
    const taken = stops.slice(1).flatMap((stop, i) =>
      (stop.place > stops[i].place + 1 && detours.get(linkId({ source: stops[i].id, target: stop.id }))) || []);
    for (const detour of taken) detour.count += variant.cases;
    for (const detour of new Set(taken)) detour.cases += variant.cases;
  }
  return [...detours.values()];
}

/**
 * Where the flow arrives that leaves `source` for hidden activities, if each passes it on in the shares of its paths.
 * @param {number} source @param {Set<number>} shown
 */
function arrivals(source, shown) {
  const hidden = (leaving().get(source) ?? []).filter((link) => !shown.has(link.target));
  const least = TRICKLE * sumOf(hidden, (link) => link.count);
  /** @type {Map<number, number>} */
  const arrived = new Map();
  let flows = new Map(hidden.map((link) => [link.target, link.count]));
  for (let round = 0; flows.size && round < MOST_ROUNDS; round++) {
    const next = new Map();
    for (const [id, flow] of flows) {
      const share = flow / (activities.get(id)?.events ?? Infinity);
      for (const link of flow > least ? (leaving().get(id) ?? []) : []) add(shown.has(link.target) ? arrived : next, link.target, share * link.count);
    }
    flows = next;
  }
  return arrived;
}

/** @param {number} id */
const casesOf = (id) => activities.get(id)?.cases ?? report.cases;

/** @param {Link[]} ways @param {Set<number>} shown @returns {Detour[]} */
const estimate = (ways, shown) =>
  [...groupBy(ways, (way) => way.source)].flatMap(([source, alike]) => {
    const arrived = arrivals(source, shown);
    return alike.map(({ target }) => {
      const count = Math.max(Math.round(arrived.get(target) ?? 0), 1);
      return { source, target, count, cases: Math.min(count, casesOf(source), casesOf(target)), exact: false, detour: /** @type {const} */ (true) };
    });
  });

/** Counted where the page holds every variant, and else estimated from the paths. @param {Link[]} ways @param {Set<number>} shown */
export const measureDetours = (ways, shown) => (holdsEveryCase() ? countInVariants(ways, shown) : estimate(ways, shown));
