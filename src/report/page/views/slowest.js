// The longest cases, each as a timeline of its events.
import { answer } from "page/answer.js";
import { choice } from "page/controls.js";
import { card, el, fill, heading, note, release } from "page/dom.js";
import { count, counted, dateAndTime, duration, isWorkingTime } from "page/format.js";
import { maxOf } from "page/lists.js";
import { report } from "page/report.js";
import { link } from "page/state.js";
import { table } from "page/table.js";

/**
 * @typedef {[activity: string, resource: string, start: number, end: number, wait: number]} Cells the wait is before it
 * @typedef {{id: string, duration: number, eventCount: number, events: Cells[]}} Case
 */

/** The time that a case's events cover, in milliseconds, and where a part of it lies. @param {Case} one */
function scaleOf({ events }) {
  const origin = events[0][2];
  const length = maxOf(events, ([, , start, end]) => Math.max(start, end) - origin) || 1;
  /** @param {string} kind @param {number} from @param {number} to @param {string} [title] */
  const part = (kind, from, to, title) =>
    el("span", { class: kind, title, style: `left: ${(100 * (from - origin)) / length}%; width: ${(100 * Math.max(to - from, 0)) / length}%` });
  return { length, part };
}

/** @param {Case} one */
const longestWait = ({ events }) => events.reduce((best, event, i) => (event[4] > events[best][4] ? i : best), 0);

/** All events on one line, which is as long as the case. @param {Case} one @param {number} longest */
function strip(one, longest) {
  const { length, part } = scaleOf(one);
  return el("div", { class: "timeline whole", style: `width: ${(100 * length) / longest}%` },
    ...one.events.map(([activity, , start, end]) => part("work", start, end, activity)));
}

/** @param {Case[]} cases */
function listOf(cases) {
  const longest = maxOf(cases, (one) => scaleOf(one).length);
  const waitName = (/** @type {Case} */ one) => (longestWait(one) ? one.events.slice(longestWait(one) - 1, longestWait(one) + 1).map(([activity]) => activity).join(" → ") : "");
  return table("Slowest cases", [
    { title: "Rank", value: (one) => cases.indexOf(one) + 1 },
    { title: "Case", value: (one) => one.id, show: (id) => link("slowest", { case: id, at: "events" }, id) },
    { title: "Duration", value: (one) => one.duration, show: duration },
    { title: "Events", value: (one) => one.eventCount },
    { title: "Longest wait", value: waitName },
    { title: "Timeline", value: (one) => String(one.events[0][2]), show: (_, one) => strip(one, longest) },
  ], cases, 10);
}

/** @param {Case} one */
function eventsOf(one) {
  const { part } = scaleOf(one);
  const rows = one.events.map(([activity, resource, start, end, wait], place) => ({ activity, resource, start, end, wait, place }));
  const worst = longestWait(one);
  /** @param {(typeof rows)[number]} event */
  const timeline = ({ start, end, place }) =>
    el("div", { class: "timeline" }, place > 0 && part(place === worst ? "wait worst" : "wait", rows[place - 1].end, start), part("work", start, end));
  return [
    table("Events of the case", [
      { title: "Start (UTC)", value: (event) => event.start, show: (start) => dateAndTime(start) },
      { title: "Activity", value: (event) => event.activity },
      report.resources.rows.length > 0 && { title: "Resource", value: (event) => event.resource },
      { title: "Waited", value: (event) => event.wait, show: (wait, event) => (event.place ? duration(wait) : "") },
      { title: "Timeline", value: (event) => String(event.place).padStart(9), show: (_, event) => timeline(event) },
    ], rows, 50),
    note("Blue is work, grey is waiting, and red is the longest wait. ", isWorkingTime() && "The timeline runs by the clock, and the figures are working time. ",
      one.eventCount > rows.length && `This page has the first ${count(rows.length)} of its ${counted(one.eventCount, "event")}, and tables/slowest.csv all.`),
  ];
}

/** @param {HTMLElement} root */
function draw(root) {
  /** @type {{says: string[], cases: Case[], count: number}} */
  const { says, cases, count: all } = report.sections.slowest;
  const chosen = choice("Case", "case", cases.map((one) => ({ key: one.id, name: `${one.id} (${duration(one.duration)})`, one })));
  const events = el("div", { class: "stack" });
  const details = card("Event by event", chosen.element, events);
  details.dataset.anchor = "events";
  root.append(
    heading("Slowest cases", "Click a case for its events."),
    answer(says),
    card(`The ${counted(cases.length, "longest case")}`, listOf(cases), all > cases.length && note(`tables/slowest.csv has all ${count(all)}.`)),
    details);
  /** @type {Case | undefined} */
  let drawn;
  return () => {
    if (drawn === chosen.value().one) return;
    drawn = chosen.value().one;
    release(events);
    fill(events, ...eventsOf(drawn));
  };
}

/** @type {import("page/main.js").View} */
export const view = { id: "slowest", title: "Slowest", sections: ["slowest"], opens: true, draw };
