// Tables that sort on a click, and show long lists a part at a time. Both are kept in the state.
import { button } from "page/controls.js";
import { el, fill, note, whenReleased } from "page/dom.js";
import { count } from "page/format.js";
import { maxOf } from "page/lists.js";
import { change, follow, state } from "page/state.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title empty for a column of buttons
 * @property {(row: Row) => string | number} value what it is sorted by; numbers are set to the right
 * @property {(value: any, row: Row) => string | Node} [show] by default a number is shown as a count
 * @property {string} [bar] a colour, to draw a bar beside each number
 */

const MORE_ROWS = 100;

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

/** @param {string} title */
const keyOf = (title) => title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");

/** Lets a table that is too wide scroll, by keyboard too, and says so. @param {HTMLElement} grid @param {string} label */
function scrolling(grid, label) {
  const hint = note("More columns: scroll sideways →");
  const frame = el("div", { class: "scrolls", role: "group", "aria-label": `${label}, scrolling` }, grid);
  const observer = new ResizeObserver(() => {
    hint.hidden = frame.scrollWidth <= frame.clientWidth;
    frame.tabIndex = hint.hidden ? -1 : 0;
  });
  for (const element of [frame, grid]) observer.observe(element);
  whenReleased(frame, () => observer.disconnect());
  hint.classList.add("sideways");
  hint.hidden = true;
  return [hint, frame];
}

/**
 * @template Row
 * @param {string} label it also names the table's keys in the state
 * @param {(Column<Row> | false)[]} offered @param {Row[]} rows in their first order
 * @param {number} firstPart how many rows it shows at first @param {(rows: Row[]) => void} [onShow] told of the rows that are shown
 */
export function table(label, offered, rows, firstPart = 25, onShow) {
  const [sortKey, rowsKey] = [`${keyOf(label)}-sort`, `${keyOf(label)}-rows`];
  const columns = offered.filter((column) => column !== false);
  const cells = columns.map((column) => cellMaker(column, rows));
  const headers = columns.map(headerOf);
  const body = el("tbody");
  const progress = el("span");
  const more = el("p", { class: "more" }, button("Show more", showMore), progress);
  let drawn = "";

  /** The state has its key for ascending order, and a minus before that for descending. @param {Column<Row>} column */
  function headerOf(column) {
    if (!column.title) return el("td");
    const numeric = rows.length > 0 && typeof column.value(rows[0]) === "number";
    const [up, down] = [keyOf(column.title), `-${keyOf(column.title)}`];
    const [first, second] = numeric ? [down, up] : [up, down];
    return el("th", { scope: "col", class: numeric && "number" }, button(column.title, () => change({ [sortKey]: state.text(sortKey) === first ? second : first })));
  }
  function showMore() {
    const before = body.rows.length;
    change({ [rowsKey]: before + MORE_ROWS });
    body.rows[before].tabIndex = -1;
    body.rows[before].focus();
  }
  function update() {
    const [order, limit] = [state.text(sortKey) ?? "", Math.max(Math.round(state.number(rowsKey) ?? 0), firstPart)];
    if (drawn === `${order} ${limit}`) return;
    drawn = `${order} ${limit}`;
    const sign = order.startsWith("-") ? -1 : 1;
    const by = columns.find((column) => column.title && keyOf(column.title) === order.replace(/^-/, ""));
    headers.forEach((header, i) => (header.ariaSort = columns[i] === by ? (sign > 0 ? "ascending" : "descending") : null));
    const shown = (by ? rows.toSorted((a, b) => sign * compare(by.value(a), by.value(b))) : rows).slice(0, limit);
    fill(body, ...shown.map((row) => el("tr", {}, ...cells.map((cell) => cell(row)))));
    progress.textContent = `${count(limit)} of ${count(rows.length)} rows`;
    more.hidden = limit >= rows.length;
    onShow?.(shown);
  }
  const grid = el("table", { "aria-label": label }, el("thead", {}, el("tr", {}, ...headers)), body);
  return follow(el("div", {}, ...scrolling(grid, label), more), update);
}
