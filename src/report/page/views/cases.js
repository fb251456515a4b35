// The cases of the selection, slowest first, and one of them event by event. Only `casemill explore` has them.
import { VERMILION } from "page/colours.js";
import { card, el, facts, fill, heading, note, release, whenReleased } from "page/dom.js";
import { count, counted, duration } from "page/format.js";
import { Latest, ask } from "page/live/client.js";
import { argumentsOf, filters, judgesCases } from "page/live/selection.js";
import { same } from "page/live/words.js";
import { report } from "page/report.js";
import { change, follow, link, pointing, state } from "page/state.js";
import { table } from "page/table.js";

/** @import {Cell, Rows} from "page/live/client.js" */
/** @import {Child} from "page/dom.js" */
/** @import {Column} from "page/table.js" */

const MOST_CASES = 1000;
const FIRST_EVENTS = 100;

pointing("case");

/** 2024-03-04 09:42:22, in UTC like all dates of the page. @param {Cell} time */
const moment = (time) => String(time ?? "").replace("T", " ").replace(/Z$|\+00:00$/, "");

/** @param {Cell} from @param {Cell} to */
const secondsBetween = (from, to) => Math.max(Date.parse(String(to)) - Date.parse(String(from)), 0) / 1000;

/** @param {Rows} cases @param {string} find @returns {Child[]} */
function listOf({ rows, total }, find) {
  if (!total) return [note(`No case of the selection has “${find}” in its id.`), link("cases", { case: find, at: "case" }, "Look for this very id in the whole log")];
  return [
    table("Cases", [
      { title: "Case", value: ([id]) => String(id), show: (id) => link("cases", { case: id, at: "case" }, id) },
      report.timed && { title: "Duration", value: ([, , , seconds]) => Number(seconds), show: duration, bar: VERMILION },
      { title: "Events", value: ([, , , , events]) => Number(events) },
      report.timed && { title: "Start", value: ([, start]) => moment(start) },
      report.timed && { title: "End", value: ([, , end]) => moment(end) },
    ], rows, 15),
    note(rows.length < total ? `These are the ${count(rows.length)} slowest of ${counted(total, "case")}.` : `${counted(total, "case")}.`),
  ];
}

/** @param {Rows} events @param {string} id @returns {Child[]} */
function eventsOf({ columns, rows, total }, id) {
  if (!rows.length) return [el("h3", {}, `Case ${id}`), note("The log has no case with this id.")];
  const hasWork = rows.some(([, start, end]) => start !== end);
  /** @type {Column<number>[]} */
  const further = columns.slice(4).map((title, column) => ({ title, value: (i) => String(rows[i][4 + column] ?? "") }));
  return [
    el("h3", {}, `Case ${id}`),
    !filters().every(judgesCases) && note("These are all its events, also those that a filter removes."),
    table("Events", [
      { title: "No.", value: (i) => i + 1 },
      { title: "Activity", value: (i) => String(rows[i][0]) },
      report.timed && { title: "Start", value: (i) => moment(rows[i][1]) },
      hasWork && { title: "End", value: (i) => moment(rows[i][2]) },
      report.timed && { title: "Elapsed before", value: (i) => (i ? secondsBetween(rows[i - 1][2], rows[i][1]) : 0), show: (seconds, i) => (i ? duration(seconds) : ""), bar: VERMILION },
      rows.some((row) => row[3]) && { title: "Resource", value: (i) => String(rows[i][3] ?? "") },
      ...further,
    ], [...rows.keys()], FIRST_EVENTS),
    rows.length < total && facts(["Events shown", `${count(rows.length)} of ${count(total)}`]),
  ];
}

/** A part of the view that follows a question of its own. @param {HTMLElement} element @param {string} route */
function asker(element, route) {
  const asking = new Latest();
  /** @type {object | undefined} */
  let asked;
  whenReleased(element, () => asking.cancel());
  /** @param {Child[]} content */
  function show(content) {
    element.ariaBusy = null;
    release(element);
    fill(element, ...content);
  }
  return (/** @type {object} */ body, /** @type {(rows: Rows) => Child[]} */ draw) => {
    if (same(asked, body)) return;
    asked = body;
    element.ariaBusy = "true";
    asking.run((signal) => ask(route, body, signal), (rows) => show(draw(rows)), (error) => {
      asked = undefined;
      show([el("p", { class: "problem", role: "alert" }, error.message)]);
    });
  };
}

/** @param {HTMLElement} root */
function draw(root) {
  const finder = el("input", { type: "search", placeholder: "Find a case by its id", "aria-label": "Find a case by its id", input: (event) => change({ find: event.target.value || undefined }) });
  const [list, one] = [el("div", { class: "stack" }, note("Working…")), el("section", { class: "card", "aria-label": "One case", "data-anchor": "case" })];
  const [askList, askOne] = [asker(list, "cases"), asker(one, "case")];
  root.append(
    heading("Cases", `The cases of the selection, ${report.timed ? "the slowest first" : "by id"}. Click one for its events. Times are in UTC.`),
    one, card("The selection", follow(finder, () => (finder.value = state.text("find") ?? "")), list));

  return () => {
    const [find, id] = [state.text("find")?.trim() ?? "", state.text("case")];
    askList({ arguments: argumentsOf(filters()), find, limit: MOST_CASES }, (cases) => listOf(cases, find));
    one.hidden = id === undefined;
    if (id !== undefined) askOne({ id }, (events) => eventsOf(events, id));
  };
}

/** @type {import("page/main.js").View} */
export const view = { id: "cases", title: "Cases", live: true, draw };
