// Nodes with no edge to another stand in columns beside the graph, where they do not widen its layers.
import { maxOf } from "page/lists.js";

/** @import {Graph, GraphNode, PlacedNode} from "page/graph/scene.js" */

const GAP = 12;
const DISTANCE = 36;
const LEAST_HEIGHT = 700;

/** @param {Graph} graph @returns {GraphNode[]} */
export function loneNodes(graph) {
  const linked = new Set(graph.edges.flatMap(({ source, target }) => (source === target ? [] : [source, target])));
  return graph.nodes.filter((node) => node.shape === "box" && !linked.has(node.id));
}

/**
 * @param {PlacedNode[]} nodes @param {{right: number, top: number, height: number}} bounds of the rest
 * @param {(node: PlacedNode) => number} reach how far its loop sticks out on the right
 */
export function shelve(nodes, bounds, reach) {
  /** @type {PlacedNode[]} */
  let column = [];
  let [left, top] = [bounds.right + DISTANCE, 0];
  for (const node of nodes) {
    if (top + node.height > Math.max(bounds.height, LEAST_HEIGHT)) {
      left += maxOf(column, (above) => above.width + reach(above)) + GAP;
      [column, top] = [[], 0];
    }
    Object.assign(node, { x: left + node.width / 2, y: bounds.top + top + node.height / 2 });
    top += node.height + GAP;
    column.push(node);
  }
}
