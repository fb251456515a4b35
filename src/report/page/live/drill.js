// Keep or drop the cases behind something that a view shows. In report.html all of this is nothing.
import { button } from "page/controls.js";
import { el } from "page/dom.js";
import { isLive, log } from "page/live/client.js";
import { addFilter } from "page/live/selection.js";
import { END, START, activities } from "page/report.js";

/** @import {Filter} from "page/live/selection.js" */
/** @typedef {Filter | undefined} Cases undefined where no filter can name them */

/** src/report/json.c cuts a long name, and ends it in its hash. @param {string | undefined} name @returns {name is string} */
const isWhole = (name) => name !== undefined && !/… #[\da-f]{8}$/.test(name);

/** @param {string} option @param {(string | undefined)[]} names @returns {Cases} */
export const naming = (option, ...names) => (names.every(isWhole) ? [option, ...names] : undefined);

/** @param {number} id */
const nameOf = (id) => activities.get(id)?.name;

/** @param {number} id */
export const withActivity = (id) => naming("--with", nameOf(id));

/** @param {{source: number, target: number}} path */
export function withPath({ source, target }) {
  if (source === START) return naming("--starts-with", nameOf(target));
  return target === END ? naming("--ends-with", nameOf(source)) : naming("--directly-follows", nameOf(source), nameOf(target));
}

/** @param {(string | undefined)[]} names @returns {Cases} */
export const withTrace = (names) => (names.every(isWhole) ? ["--variant", JSON.stringify(names)] : undefined);

/** @param {import("page/report.js").Variant} variant */
export const withVariant = ({ activities: ids, length }) => (ids.length === length ? withTrace(ids.map(nameOf)) : undefined);

/** @param {string} name */
export const withResource = (name) => naming("--case-where", `${log.roles.resource}=${name}`);

/** @param {string} column @param {string} value */
export const withValue = (column, value) => naming("--case-value", `${column}=${value}`);

/** A band of --bands, by its name: "<5000", "5000..25000" or ">=25000". @param {string} column @param {string} band @returns {Cases} */
export function inBand(column, band) {
  const [low, high] = band.split("..");
  if (high !== undefined) return ["--case-value", `${column}>=${low}`, "--case-value", `${column}<${high}`];
  return band ? ["--case-value", column + band] : undefined;
}

/** In hours at most, since a day is no unit of working time. @param {number} seconds */
const spelled = (seconds) => (seconds % 3600 ? `${Number(seconds.toFixed(6))}s` : `${seconds / 3600}h`);

/** From `low` up to but not at `high`, in seconds. @param {number} low @param {number} high @returns {Filter} */
export const lasting = (low, high) => [
  ...(low > 0 || high === Infinity ? ["--min-duration", spelled(low)] : []),
  ...(high < Infinity ? ["--max-duration", spelled(high - 1e-6)] : []),
];

/** @param {string} source @param {string} target @param {number} seconds @returns {Cases} */
export const slowerThan = (source, target, seconds) => naming("--between", source, target)?.concat("--within", spelled(seconds), "--late");

/** @param {string} since @param {string} until @returns {Filter} */
export const starting = (since, until) => ["--since", since, "--until", until];

/** @param {() => Cases} cases @param {string} style @param {[keep: string, drop: string]} texts */
function buttons(cases, style, [keep, drop]) {
  const filter = cases();
  if (!filter) return el("span", { class: "note", title: "The page holds too little of it to name it in a filter." }, "No filter");
  return el("span", { class: `drill ${style}` }, button(keep, () => addFilter(filter)), button(drop, () => addFilter([...filter, "--invert"])));
}

/** @param {() => Cases} cases */
export const keepOrDrop = (cases) => isLive && buttons(cases, "", ["Keep these cases", "Drop them"]);

/** The same for each row of a table. @template Row @param {(row: Row) => Cases} casesOf @returns {import("page/table.js").Column<Row> | false} */
export const keepOrDropColumn = (casesOf) => isLive && { title: "", value: () => "", show: (_, row) => buttons(() => casesOf(row), "small", ["Keep", "Drop"]) };
