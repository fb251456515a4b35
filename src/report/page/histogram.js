// Durations in bars of one round width, up to the 95th percentile or beyond, and one bar for the longer ones.
import { DAY, duration, isWorkingTime } from "page/format.js";
import { clamp } from "page/lists.js";

/** @typedef {{low: number, high: number, cases: number}} Bin of the sketch: at most 2% wide */

const BARS = 40;
const UP_TO_HOURS = [...[1e-3, 0.01, 0.1, 1, 2, 5, 10, 30], ...[1, 2, 5, 10, 15, 30, 60, 120].map((minutes) => minutes * 60)];
const IN_DAYS = [...UP_TO_HOURS, ...[1 / 8, 1 / 4, 1 / 2, 1, 2, 3, 5, 10, 20, 50, 100, 365.25, 3652.5, 36525, 365250].map((days) => days * DAY)];
const IN_HOURS = [...UP_TO_HOURS, ...[4, 8, 20, 40, 100, 200, 500, 1e3, 1e4, 1e5, 1e6, 1e7].map((hours) => hours * 3600)];

/** @param {{p95: number, max: number}} durations @param {number} [edge] a duration that is to lie between two bars */
export function histogram({ p95, max }, edge = 0) {
  const reach = Math.max(p95, 1.1 * edge);
  const round = (isWorkingTime() ? IN_HOURS : IN_DAYS).find((seconds) => seconds * BARS > reach && seconds * BARS * 1e4 > max) ?? max;
  const width = edge >= round ? edge / Math.floor(edge / round) : round;
  const bars = Array.from({ length: Math.min(Math.floor(Math.max(max, edge) / width), BARS) + 1 }, (_, i) => i);
  const from = (/** @type {number} */ bar) => (bar ? duration(bar * width) : "0");
  return {
    width,
    isCut: bars.length > BARS,
    labels: bars.map((bar) => (bar === BARS ? `${from(bar)} or more` : `${from(bar)} to ${from(bar + 1)}`)),
    ticks: bars.map((bar) => from(bar) + (bar === BARS ? " +" : "")),
    /** The cases in each bar. @param {Bin[]} bins */
    count(bins) {
      const values = bars.map(() => 0);
      // A bin that holds a bar's edge goes to the later bar, since many cases last exactly a round time.
      for (const { high, cases } of bins) values[clamp(Math.ceil(high / width - 1e-9) - 1, 0, bars.length - 1)] += cases;
      return values;
    },
  };
}
