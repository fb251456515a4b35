// The colours of a node, for the canvas and the export alike.
import { INK, mix, textOn } from "page/colours.js";

/** @import {PlacedNode} from "page/graph/scene.js" */

/** @type {Record<string, string>} */
const FILLS = { start: "#00785a", end: "#3b4252", bar: "#3b4252" };

/** @param {PlacedNode} node */
export function paintOf(node) {
  const fill = node.fill ?? FILLS[node.shape] ?? "#ffffff";
  return {
    fill,
    outline: mix(fill, "#14345c", 0.4),
    text: node.outside ? INK : textOn(fill),
    radius: node.shape === "box" ? 5 : node.shape === "bar" ? 1 : node.height / 2,
  };
}
