// Takes the edges of a layered graph from node to node: where they meet a node, and how they bend.
import { arrowSize, border } from "page/graph/scene.js";
import { clamp, descending, groupBy, maxOf, sumOf } from "page/lists.js";

/** @import {PlacedEdge, PlacedNode, Point} from "page/graph/scene.js" */
/** @import {Oriented} from "page/graph/flow.js" */
/** @import {Stop} from "page/graph/straighten.js" */

/**
 * @typedef {Stop & {node?: PlacedNode}} Place
 * @typedef {Oriented & {places: Place[], xs: number[]}} Route a place and an x in each layer, from the upper end
 * @typedef {{from: number, to: number, layer: number}} Hop the x of a route in a layer and in the next
 * @typedef {{top: number, bottom: number, hops: Hop[]}} Band the height that a layer takes, and the hops below it
 */

const CORNERS = 24;
const WIDEST_HUB = 200;
/** An edge runs straight for this long where it meets a layer, to carry an arrowhead. */
const LEAST_LEAD = 10;
/** Hops that run side by side for this long get lanes this far apart. */
const BUNDLED = 60;
const LANE = 9;

/** @param {Route} route */
const portWidth = (route) => arrowSize(route.edge) + 12;

/** Makes a box wide enough for the routes that meet it, within reason. @param {PlacedNode} node @param {Route[]} routes */
export function widen(node, routes) {
  const needed = (/** @type {"upper" | "lower"} */ end) => sumOf(routes.filter((route) => route[end] === node.id), portWidth) + CORNERS;
  if (node.shape === "box") node.width = Math.max(node.width, Math.min(Math.max(needed("upper"), needed("lower")), WIDEST_HUB));
}

/**
 * Spreads the routes that meet one side of a node along it, each as near to where it is going as there is room.
 * @param {PlacedNode} node @param {Route[]} routes @param {boolean} leaving at the bottom
 */
export function attach(node, routes, leaving) {
  const heading = (/** @type {Route} */ { places }) => places[leaving ? 1 : places.length - 2].x;
  const room = node.shape === "circle" || node.shape === "diamond" ? node.width * 0.6 : node.width - Math.min(node.width / 4, CORNERS);
  const squeeze = Math.min(room / sumOf(routes, portWidth), 1);
  const slot = (/** @type {Route} */ route) => portWidth(route) * squeeze;
  let left = node.x - room / 2;
  let needed = sumOf(routes, slot);
  for (const route of routes.sort((a, b) => heading(a) - heading(b))) {
    const aim = leaving || route.places.length > 2 ? heading(route) : route.xs[0];
    left = clamp((leaving && route.places.length === 2 ? (aim + node.x) / 2 : aim) - slot(route) / 2, left, node.x + room / 2 - needed);
    route.xs[leaving ? 0 : route.xs.length - 1] = left + slot(route) / 2;
    left += slot(route);
    needed -= slot(route);
  }
}

/** @param {Route} route @returns {Hop[]} */
const hopsOf = ({ places, xs }) => xs.slice(1).map((to, i) => ({ from: xs[i], to, layer: places[i].layer }));

/**
 * Leaves more room below a layer the further its edges run sideways.
 * @param {Place[][]} layers @param {Route[]} routes @param {{gap: number, compact: boolean}} style @returns {Band[]}
 */
export function stack(layers, routes, style) {
  const hopsBelow = groupBy(routes.flatMap(hopsOf), (hop) => hop.layer);
  let top = 0;
  return layers.map((places, layer) => {
    const band = { top, bottom: top + maxOf(places, (place) => place.node?.height ?? 0), hops: hopsBelow.get(layer) ?? [] };
    const sideways = sumOf(band.hops, ({ from, to }) => Math.abs(to - from));
    top = band.bottom + style.gap + Math.min((style.compact ? 0.8 : 1) * Math.sqrt(Math.max(sideways - 60, 0)), 90);
    return band;
  });
}

/** Long hops in one direction would run into one line. This is how far down one moves. @param {Hop} hop @param {Band} band @param {number} most */
function laneOf(hop, band, most) {
  const direction = Math.sign(hop.to - hop.from);
  const shared = (/** @type {Hop} */ other) =>
    Math.min(direction * hop.to, direction * other.to) - Math.max(direction * hop.from, direction * other.from);
  const advance = (/** @type {Hop} */ { from, to }) => direction * (from + to);
  const bundle = descending(band.hops.filter((other) => shared(other) > BUNDLED), advance);
  if (bundle.length < 2) return 0;
  const middle = (bundle.length - 1) / 2;
  return (bundle.findIndex((other) => advance(other) === advance(hop)) - middle) * Math.min(LANE, most / middle);
}

/** Straight through the layers, with an S between them. @param {Route} route @param {Band[]} bands @returns {PlacedEdge} */
export function curve(route, bands) {
  const { edge, upper, places, xs } = route;
  /** @param {number} i @param {number} side @returns {Point} */
  const end = (i, side) => {
    const node = /** @type {PlacedNode} */ (places[i].node);
    const point = { x: xs[i], y: node.y + (side * node.height) / 2 };
    return node.shape === "circle" || node.shape === "diamond" ? border(node, point) : point;
  };
  const bends = hopsOf(route).flatMap((hop) => {
    const [top, bottom] = [bands[hop.layer].bottom, bands[hop.layer + 1].top];
    const lead = Math.max((bottom - top) * 0.36, LEAST_LEAD);
    const lane = laneOf(hop, bands[hop.layer], lead - LEAST_LEAD);
    return [{ x: hop.from, y: top + lead + lane }, { x: hop.to, y: bottom - lead + lane }];
  });
  const points = [end(0, 1), ...bends, end(xs.length - 1, -1)];
  return { ...edge, points: upper === edge.source ? points : points.reverse() };
}
