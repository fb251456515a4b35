// Tables that sort on a click, and show long lists a part at a time.
import { button } from "page/controls.js";
import { el, fill } from "page/dom.js";
import { count } from "page/format.js";
import { maxOf } from "page/lists.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => string | number} value what it is sorted by; numbers are set to the right
 * @property {(value: any, row: Row) => string | Node} [show] by default a number is shown as a count
 * @property {string} [bar] a colour, to draw a bar beside each number
 */

/** @param {number} share @param {string} colour */
export const bar = (share, colour) =>
  el("span", { class: "bar" }, el("span", { style: `width: ${100 * share}%; background: ${colour}` }));

/** @template Row @param {Column<Row>} column @param {Row[]} rows @returns {(row: Row) => HTMLElement} */
function cellMaker(column, rows) {
  const largest = column.bar ? maxOf(rows, (row) => Number(column.value(row))) || 1 : 1;
  return (row) => {
    const value = column.value(row);
    if (typeof value === "string") return el("td", {}, column.show?.(value, row) ?? value);
    const shown = (column.show ?? count)(value, row);
    if (!column.bar) return el("td", { class: "number" }, shown);
    return el("td", { class: "number" }, el("div", { class: "barred" }, bar(value / largest, column.bar), el("span", {}, shown)));
  };
}

/** @param {string | number} a @param {string | number} b */
const compare = (a, b) => Number(a > b) - Number(a < b);

/**
 * @template Row
 * @param {string} label @param {(Column<Row> | false)[]} offered @param {Row[]} rows in their first order
 * @param {number} firstPart how many rows it shows at first
 */
export function table(label, offered, rows, firstPart = 25) {
  const columns = offered.filter((column) => column !== false);
  const cells = columns.map((column) => cellMaker(column, rows));
  const sorted = [...rows];
  let limit = firstPart;
  const body = el("tbody");
  const progress = el("span");
  const more = el("p", { class: "more" }, button("Show more", () => drawRows(limit + 100)), progress);

  /** @param {number} newLimit */
  function drawRows(newLimit) {
    limit = newLimit;
    fill(body, ...sorted.slice(0, limit).map((row) => el("tr", {}, ...cells.map((cell) => cell(row)))));
    progress.textContent = `${count(limit)} of ${count(rows.length)} rows`;
    more.hidden = limit >= rows.length;
  }

  const headers = columns.map((column) => {
    const numeric = rows.length > 0 && typeof column.value(rows[0]) === "number";
    const header = el("th", { scope: "col", class: numeric && "number" }, button(column.title, () => {
      const ascending = header.getAttribute("aria-sort") === "descending" || (!header.hasAttribute("aria-sort") && !numeric);
      for (const other of headers) other.removeAttribute("aria-sort");
      header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      sorted.sort((a, b) => (ascending ? 1 : -1) * compare(column.value(a), column.value(b)));
      drawRows(limit);
    }));
    return header;
  });

  drawRows(limit);
  const grid = el("table", { "aria-label": label }, el("thead", {}, el("tr", {}, ...headers)), body);
  return el("div", {}, el("div", { class: "scrolls" }, grid), more);
}
