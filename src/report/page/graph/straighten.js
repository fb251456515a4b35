// Shifts the stops of each layer sideways, in their order, until the heavy edges run straight down.
import { clamp, sumOf } from "page/lists.js";

/**
 * @typedef {{to: Stop, weight: number}} Tie
 *
 * @typedef {object} Stop a node, or the place where an edge passes through a layer
 * @property {number} x
 * @property {number} layer
 * @property {number} left the room that it needs on either side of x
 * @property {number} right
 * @property {Tie[]} ties to the layers above and below
 */

const SPRING_SWEEPS = 60;
const COLUMN_SWEEPS = 6;
/** A tie pulls like a spring up to this length, and with a constant force beyond it. */
const SLACK = 40;

/** @param {Stop} stop */
function pullOn({ x, ties }) {
  let force = 0;
  let moment = 0;
  for (const { to, weight } of ties) {
    const pull = weight / Math.max(Math.abs(to.x - x), SLACK);
    force += pull;
    moment += pull * to.x;
  }
  force ||= 1e-9;
  return { force, wanted: moment / force };
}

/** Moves each stop to where its ties pull it. Stops that would collide move as one block. @param {Stop[]} layer */
function relax(layer) {
  /** @type {{first: number, force: number, x: number}[]} */
  const blocks = [];
  let offset = 0;
  const offsets = layer.map((stop, i) => (offset += i ? layer[i - 1].right + stop.left : 0));
  layer.forEach((stop, first) => {
    const { force, wanted } = pullOn(stop);
    let block = { first, force, x: wanted - offsets[first] };
    for (let last; (last = blocks.at(-1)) && last.x > block.x; blocks.pop()) {
      const joint = last.force + block.force;
      block = { first: last.first, force: joint, x: (last.x * last.force + block.x * block.force) / joint };
    }
    blocks.push(block);
  });
  blocks.forEach((block, b) => {
    for (let i = block.first; i < (blocks[b + 1]?.first ?? layer.length); i++) layer[i].x = block.x + offsets[i];
  });
}

/** The end of the heaviest tie to the next layer, the nearest among equals. @param {Stop} stop @param {1 | -1} direction */
const favourite = (stop, direction) =>
  stop.ties
    .filter((tie) => tie.to.layer === stop.layer + direction)
    .sort((a, b) => b.weight - a.weight || Math.abs(a.to.x - stop.x) - Math.abs(b.to.x - stop.x))[0]?.to;

/** How far a stop can move between its neighbours. @param {Stop} stop @param {Stop[]} layer */
function roomOf(stop, layer) {
  const index = layer.indexOf(stop);
  const [before, after] = [layer[index - 1], layer[index + 1]];
  return { low: before ? before.x + before.right + stop.left : -Infinity, high: after ? after.x - after.left - stop.right : Infinity };
}

/** The weighted median of the ties that leave a column. @param {Stop[]} column */
function bestX(column) {
  const ties = column.flatMap((stop) => stop.ties).filter((tie) => !column.includes(tie.to)).sort((a, b) => a.to.x - b.to.x);
  let half = sumOf(ties, (tie) => tie.weight) / 2;
  const middle = ties.findIndex((tie) => (half -= tie.weight) <= 0);
  return middle < 0 ? column[0].x : (ties[middle].to.x + ties[half === 0 ? middle + 1 : middle].to.x) / 2;
}

/** Lines up each run of stops that are each other's favourites, as far as there is room. @param {Stop[][]} layers */
function formColumns(layers) {
  /** @type {Set<Stop>} */
  const done = new Set();
  for (const top of layers.flat()) {
    if (done.has(top)) continue;
    const column = [top];
    let { low, high } = roomOf(top, layers[top.layer]);
    for (let last = top, next; (next = favourite(last, 1)) && favourite(next, -1) === last && !done.has(next); last = next) {
      const room = roomOf(next, layers[next.layer]);
      if (room.low > high || room.high < low) break;
      [low, high] = [Math.max(low, room.low), Math.min(high, room.high)];
      column.push(next);
    }
    const x = clamp(bestX(column), low, high);
    for (const stop of column) done.add(Object.assign(stop, { x }));
  }
}

/** @param {Stop[][]} layers */
export function straighten(layers) {
  for (const layer of layers) layer.sort((a, b) => a.x - b.x);
  const downAndUp = [...layers, ...[...layers].reverse()];
  for (let sweep = 0; sweep < SPRING_SWEEPS; sweep++) downAndUp.forEach(relax);
  for (let sweep = 0; sweep < COLUMN_SWEEPS; sweep++) formColumns(layers);
}
