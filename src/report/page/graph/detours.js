// How often cases get from one shown activity to another by way of hidden ones.
import { groupBy, sumOf } from "page/lists.js";
import { END, START, activities, derived, linkId, paths, report } from "page/report.js";

/** @import {Link} from "page/report.js" */

/** @typedef {Link & {cases: number, exact: boolean, detour: true}} Detour */

const MOST_ROUNDS = 100;
/** The flow is followed until less than this share of it is still on its way. */
const TRICKLE = 1e-4;

/** The paths that leave each node, by its place among `ids`, in typed arrays: an estimate goes over them many times. */
const network = derived(() => {
  const ids = [START, END, ...activities.keys()];
  const places = new Map(ids.map((id, place) => [id, place]));
  const leaving = groupBy(paths, (link) => link.source);
  const exits = ids.map((id) => {
    const [links, passes] = [leaving.get(id) ?? [], activities.get(id)?.events ?? report.cases];
    return { passes, targets: new Int32Array(links.map((link) => places.get(link.target) ?? 0)), shares: new Float64Array(links.map((link) => link.count / passes)) };
  });
  return { ids, places, exits };
});

const holdsEveryCase = () => sumOf(report.variants.rows, (variant) => variant.cases * variant.activities.length) === report.events;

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
  const { ids, places, exits } = network();
  const hidden = [...ids.keys()].filter((place) => !shown.has(ids[place]));
  const flows = new Float64Array(ids.length);
  /** @param {number} place @param {number} flow */
  function passOn(place, flow) {
    const { targets, shares } = exits[place];
    for (let i = 0; i < targets.length; i++) flows[targets[i]] += flow * shares[i];
  }
  const origin = places.get(source) ?? 0;
  passOn(origin, exits[origin].passes);
  for (const id of shown) flows[places.get(id) ?? 0] = 0; // these came by a direct path
  const onItsWay = () => sumOf(hidden, (place) => flows[place]);
  for (let round = 0, least = TRICKLE * onItsWay(); round < MOST_ROUNDS && onItsWay() > least; round++) {
    for (const place of hidden) {
      const flow = flows[place];
      flows[place] = 0;
      if (flow) passOn(place, flow);
    }
  }
  return new Map([...shown].map((id) => [id, flows[places.get(id) ?? 0]]));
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
