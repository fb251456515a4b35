// Cuts the directly-follows graph down to its strong part, such that every activity lies between Start and End.
import { measureDetours } from "page/graph/detours.js";
import { heaviestTree } from "page/graph/flow.js";
import { END, START, derived, linkId, paths, strongestFirst } from "page/report.js";

/** @import {Detour} from "page/graph/detours.js" */
/** @import {Link} from "page/report.js" */

const fromStart = derived(() => heaviestTree(paths, START, "target"));
const toEnd = derived(() => heaviestTree(paths, END, "source"));

/**
 * The way along `tree` from `id` to the nearest activity that is shown, as one link with its weakest count.
 * @param {number} id @param {Map<number, Link>} tree @param {"source" | "target"} near @param {Set<number>} shown
 * @returns {Link | undefined} nothing where the page does not hold that way
 */
function wayToShown(id, tree, near, shown) {
  let count = Infinity;
  for (let link = tree.get(id); link; link = tree.get(link[near])) {
    count = Math.min(count, link.count);
    if (shown.has(link[near])) return { source: id, target: id, [near]: link[near], count };
  }
  return undefined;
}

/**
 * @param {number[]} ids of the activities to show
 * @returns {{needed: Link[], detours: Detour[], optional: Link[]}} `needed` and `detours` connect them all. A
 *   detour stands for a way through hidden activities. `optional` has their other paths, the strongest first.
 */
export function simplify(ids) {
  const shown = new Set([START, END, ...ids]);
  const among = paths.filter((link) => shown.has(link.source) && shown.has(link.target));
  const direct = new Map(among.map((link) => [linkId(link), link]));
  /** @type {Set<Link>} */
  const needed = new Set();
  /** @type {Map<string, Link>} */
  const detours = new Map();
  for (const id of ids) {
    for (const way of [wayToShown(id, fromStart(), "source", shown), wayToShown(id, toEnd(), "target", shown)]) {
      if (!way) continue;
      const link = direct.get(linkId(way));
      // A rare direct path would pass for the usual way.
      if (link && link.count >= way.count / 4) needed.add(link);
      else detours.set(linkId(way), way);
    }
  }
  return {
    needed: [...needed].sort(strongestFirst),
    detours: measureDetours([...detours.values()], shown),
    optional: among.filter((link) => !needed.has(link)),
  };
}
