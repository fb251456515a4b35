// Decides which way a graph flows, before dagre places it: which edges run backwards, and which get a route.
import { descending, groupBy, sumOf } from "page/lists.js";

/** @import {Graph, GraphEdge} from "page/graph/scene.js" */

/** @typedef {{edge: GraphEdge, upper: string, lower: string}} Oriented */

/** dagre's time grows quickly with the ranks that edges cross. Within this it takes a fraction of a second. */
const CROSSED_RANKS = 450;

/**
 * The tree of the heaviest edges by which `root` reaches each node, or with "source" by which each reaches it.
 * @template Id, Edge
 * @param {(Edge & {source: Id, target: Id})[]} edges the heaviest first
 * @param {Id} root @param {"source" | "target"} far the end of an edge that is further from the root
 * @returns {Map<Id, Edge>} each node's edge towards the root
 */
export function heaviestTree(edges, root, far) {
  const near = far === "target" ? "source" : "target";
  const leaving = groupBy([...edges.keys()], (index) => edges[index][near]);
  /** @type {Map<Id, Edge>} */
  const tree = new Map();
  /** @type {Map<Id, number>} for each node next to the tree, the index of its heaviest edge from there */
  const frontier = new Map();
  for (let node = root; ; ) {
    for (const index of leaving.get(node) ?? []) {
      const next = edges[index][far];
      if (next !== root && !tree.has(next) && index < (frontier.get(next) ?? Infinity)) frontier.set(next, index);
    }
    if (!frontier.size) return tree;
    const edge = edges[Math.min(...frontier.values())];
    node = edge[far];
    frontier.delete(node);
    tree.set(node, edge);
  }
}

/** An acyclic graph that knows each node's depth: its longest way from a node with nothing above it. */
class Ranks {
  /** @type {Map<string, string[]>} */
  below = new Map();
  /** @type {Map<string, number>} */
  depths = new Map();

  /** @param {string} node */
  depth(node) {
    return this.depths.get(node) ?? 0;
  }

  /** @param {string} from @param {string} to */
  reaches(from, to) {
    const seen = new Set([from]);
    for (const node of seen) {
      if (this.depth(node) < this.depth(to)) for (const next of this.below.get(node) ?? []) seen.add(next);
    }
    return seen.has(to);
  }

  /** Adds an edge, backwards if it would close a cycle. @param {GraphEdge} edge @returns {Oriented} */
  add(edge) {
    const backwards = this.reaches(edge.target, edge.source);
    const [upper, lower] = backwards ? [edge.target, edge.source] : [edge.source, edge.target];
    this.below.set(upper, [...(this.below.get(upper) ?? []), lower]);
    const pushed = [[upper, lower]];
    for (const [above, node] of pushed) {
      if (this.depth(node) > this.depth(above)) continue;
      this.depths.set(node, this.depth(above) + 1);
      for (const next of this.below.get(node) ?? []) pushed.push([node, next]);
    }
    return { edge, upper, lower };
  }
}

/**
 * The edges that shape the layout: those that lead from Start to every node, and then the heaviest, as
 * far as they can be routed quickly. Loops are never among them.
 * @param {Graph} graph @returns {Oriented[]}
 */
export function shapingEdges(graph) {
  const edges = descending(graph.edges.filter((edge) => edge.source !== edge.target), (edge) => edge.weight ?? 1);
  const start = graph.nodes.find((node) => node.shape === "start");
  const trunk = new Set(start ? heaviestTree(edges, start.id, "target").values() : []);
  const ranks = new Ranks();
  const shaping = [...trunk].map((edge) => ranks.add(edge));
  const crossed = () => sumOf(shaping, ({ upper, lower }) => ranks.depth(lower) - ranks.depth(upper));
  const budget = CROSSED_RANKS + 2 * graph.nodes.length;
  for (const edge of edges) {
    if (crossed() > budget) break;
    if (!trunk.has(edge)) shaping.push(ranks.add(edge));
  }
  return shaping;
}

/**
 * Unseen edges that keep Start above all nodes and End below them.
 * @param {Graph} graph @param {Oriented[]} shaping @returns {string[][]} pairs of an upper and a lower node
 */
export function looseEnds(graph, shaping) {
  const [uppers, lowers] = [new Set(shaping.map(({ upper }) => upper)), new Set(shaping.map(({ lower }) => lower))];
  const start = graph.nodes.find((node) => node.shape === "start" && !lowers.has(node.id));
  const end = graph.nodes.find((node) => node.shape === "end" && !uppers.has(node.id));
  return graph.nodes.flatMap((node) => [
    ...(start && node !== start && !lowers.has(node.id) ? [[start.id, node.id]] : []),
    ...(end && node !== end && !node.aside && !uppers.has(node.id) ? [[node.id, end.id]] : []),
  ]);
}
