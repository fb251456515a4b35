// The log at a glance.
import { columnChart, doughnutChart, lineChart } from "page/charts.js";
import { BLUE, GREY, ORANGE, PALETTE } from "page/colours.js";
import { card, columns, el, heading, note, stack, tiles } from "page/dom.js";
import { DAY, count, counted, date, dateAndTime, duration, elapsed, fraction, percent } from "page/format.js";
import { histogram } from "page/histogram.js";
import { descending, sumOf } from "page/lists.js";
import { keepOrDropColumn, lasting, starting, withActivity } from "page/live/drill.js";
import { rangePicker } from "page/live/range.js";
import { qualityCard, rowsCard } from "page/quality.js";
import { busiestActivities, report, sizeOf } from "page/report.js";
import { link } from "page/state.js";
import { table } from "page/table.js";

const TIMELINE_BARS = 200;
/** Nights make periods shorter than a day jagged, so they serve only where few are needed. */
const BARS_WITHIN_DAYS = 60;
/** Whole weeks come after days, because weekends would make any other period jagged. */
const PERIODS = [1, 2, 5, 10, 30, ...[1, 2, 5, 10, 15, 30, 60, 120, 180, 360].map((minutes) => minutes * 60), DAY, 7 * DAY];

function headline() {
  const { duration: durations, timed } = report;
  const moment = report.lastTime - report.firstTime < 2 * DAY * 1000 ? dateAndTime : date;
  return tiles(
    ["Events", count(report.events), `${fraction(report.events / report.cases)} per case, at most ${count(report.largestCase)}`],
    ["Cases", count(report.cases), counted(sizeOf(report.variants), "variant")],
    ["Activities", count(sizeOf(report.activities)), `by ${counted(sizeOf(report.resources), "resource")}`.replace("by 0 ", "with no ")],
    timed && ["Median case duration", duration(durations.median), `mean ${duration(durations.total / report.cases)}`],
    timed && ["Time span", elapsed((report.lastTime - report.firstTime) / 1000), `${moment(report.firstTime)} to ${moment(report.lastTime)}`]);
}

function durationCard() {
  const { min, p95, max } = report.duration;
  const { width, labels, ticks, isCut, count: countBins } = histogram(report.duration);
  const values = countBins(report.durationBins.rows);
  const chart = columnChart("Cases by duration", labels, [{ name: "Cases", values, colour: BLUE }], ticks);
  const edges = [...values.map((_, i) => (i ? duration(i * width) : "0")), "the longest"];
  return card("Case duration", chart,
    rangePicker(chart, { key: "lasting", edges, cases: "Cases that last", casesOf: (first, end) => lasting(first * width, end < values.length ? end * width : Infinity) }),
    note(`From ${duration(min)} to ${duration(max)}; 95% of cases take at most ${duration(p95)}. `,
      isCut && `The last bar has all that take ${labels.at(-1)}. `,
      "A case within 2% of a bar's edge may be in its neighbour."));
}

/** The timeline's bins, merged into periods of a round length. Those of up to a day begin at round times. */
function periodsOfLog() {
  const { timeline: { rows: bins }, timelineWidth: width, timelineOrigin: origin } = report;
  const seconds = PERIODS.find((period) => period % width === 0 && period * (period < DAY ? BARS_WITHIN_DAYS : TIMELINE_BARS) >= bins.length * width) ??
    width * Math.ceil(bins.length / TIMELINE_BARS / 7) * (bins.length > TIMELINE_BARS ? 7 : 1);
  const merged = Math.round(seconds / width);
  const lacking = seconds <= DAY ? ((Math.round(origin / 1000 / width) % merged) + merged) % merged : 0;
  const periods = Array.from({ length: Math.ceil((lacking + bins.length) / merged) }, (_, i) => bins.slice(Math.max(i * merged - lacking, 0), (i + 1) * merged - lacking));
  return { seconds, periods, starts: periods.map((_, i) => origin + (i * merged - lacking) * width * 1000) };
}

function timelineCards() {
  const { seconds, periods, starts } = periodsOfLog();
  const bounds = [...starts, starts[0] + starts.length * seconds * 1000];
  const edges = bounds.map((start) => (seconds % DAY ? dateAndTime(start, seconds % 60 > 0) : date(start)));
  const labels = edges.slice(0, -1);
  const ticks = seconds % DAY && seconds * periods.length <= DAY ? labels.map((label) => label.split(" ").at(-1) ?? "") : labels;
  let open = 0;
  const openCases = periods.map((period) => {
    const during = open + sumOf(period, (bin) => bin.starts);
    open = during - sumOf(period, (bin) => bin.ends);
    return during;
  });
  const events = periods.map((period) => sumOf(period, (bin) => bin.events));
  const period = seconds === DAY ? "day" : `period of ${seconds % DAY ? elapsed(seconds) : `${seconds / DAY} days`}`;
  const chart = columnChart("Events over time", labels, [{ name: "Events", values: events, colour: BLUE }], ticks);
  const spelled = (/** @type {number} */ edge) => new Date(bounds[edge]).toISOString().replace(".000", "");
  return columns(
    card("Events over time", chart,
      rangePicker(chart, { key: "starting", edges, cases: "Cases that start", casesOf: (first, end) => starting(spelled(first), spelled(end)) }),
      note(`Events in each ${period}, in UTC.`)),
    card("Open cases over time", lineChart("Open cases over time", labels, [{ name: "Open cases", values: openCases, colour: ORANGE }], ticks),
      note(`Cases that were open at some time in each ${period}.`)));
}

/** @param {string} title @param {"starts" | "ends"} key */
function boundaryCard(title, key) {
  const top = descending(busiestActivities.filter((activity) => activity[key] > 0), (activity) => activity[key]).slice(0, 5);
  const parts = top.map((activity, i) => ({ name: activity.name, value: activity[key], colour: PALETTE[i] }));
  const rest = report.cases - sumOf(parts, (part) => part.value);
  return card(title, doughnutChart(title, rest ? [...parts, { name: "All others", value: rest, colour: GREY }] : parts, report.cases));
}

function activitiesCard() {
  const hasWork = busiestActivities.some((activity) => activity.work > 0);
  return card("Activities",
    table("Activities", [
      { title: "Activity", value: (activity) => activity.name, show: (name) => link("map", { activity: name }, name) },
      { title: "Share of events", value: (activity) => activity.events, show: (events) => percent(events, report.events), bar: BLUE },
      { title: "Events", value: (activity) => activity.events },
      { title: "Cases", value: (activity) => activity.cases },
      hasWork && { title: "Mean work", value: (activity) => activity.work / activity.events, show: duration },
      keepOrDropColumn((activity) => withActivity(activity.id)),
    ], busiestActivities, 12),
    report.activities.omitted > 0 && note(`This page leaves out ${counted(report.activities.omitted, "rare activity", "rare activities")}.`));
}

/** @param {HTMLElement} root */
function draw(root) {
  const boundaries = [boundaryCard("Cases start with", "starts"), boundaryCard("Cases end with", "ends")];
  const rows = rowsCard();
  rows.dataset.anchor = "rows";
  root.append(
    heading("Overview", "The size of the log, its rhythm, and how far its data can be trusted."),
    headline(),
    ...(report.timed ? [timelineCards()] : []),
    report.timed ? columns(durationCard(), stack(...boundaries)) : columns(...boundaries),
    el("div", { class: "columns uneven" }, activitiesCard(), stack(qualityCard(), rows)));
}

/** @type {import("page/main.js").View} */
export const view = { id: "overview", title: "Overview", parts: () => ["variants", "people"], draw };
