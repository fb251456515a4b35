// How the state names the node or edge that is chosen in a graph.
import { END, START } from "page/report.js";
import { pointing, state } from "page/state.js";

/**
 * @typedef {object} Pointer
 * @property {() => string | undefined} read the id of what is chosen
 * @property {(id: string | undefined) => import("page/state.js").Patch} patch what chooses it
 */

/** For a graph whose ids never change. @param {string} key @returns {Pointer} */
export function byId(key) {
  pointing(key);
  return { read: () => state.text(key), patch: (id) => ({ [key]: id }) };
}

/**
 * By name, which means the same in other data. An edge's id is those of its ends and perhaps a kind, joined by "_".
 * Start is the empty name in `from`, and End in `to`.
 * @param {{node: string, from: string, to: string}} keys @param {() => {id: number, name: string}[]} nodes @returns {Pointer}
 */
export function byName({ node, from, to }, nodes) {
  pointing(node, from, to, "kind");
  /** @param {string} key @param {number} [unnamed] */
  const idIn = (key, unnamed) => (state.text(key) === "" ? unnamed : nodes().find(({ name }) => name === state.text(key))?.id);
  /** @param {string} id */
  const nameOf = (id) => nodes().find((other) => String(other.id) === id)?.name ?? "";
  return {
    read() {
      if (state.text(node) !== undefined) return idIn(node)?.toString();
      const ends = [state.text(from) !== undefined && idIn(from, START), state.text(to) !== undefined && idIn(to, END)].filter((id) => id !== false);
      return ends.length && !ends.includes(undefined) ? [...ends, ...state.list("kind")].join("_") : undefined;
    },
    patch(id) {
      const [source, target, kind] = id?.split("_") ?? [];
      const none = { [node]: undefined, [from]: undefined, [to]: undefined, kind };
      if (target) return { ...none, [from]: nameOf(source), [to]: nameOf(target) };
      return source ? { ...none, [Number(source) === START ? from : Number(source) === END ? to : node]: nameOf(source) } : none;
    },
  };
}

/** The nodes that a choice of byName touches. @param {string | undefined} id */
export const endsOf = (id) => id?.split("_").slice(0, 2).map(Number) ?? [];
