// The page's kinds of chart, on Chart.js. Each returns an element; put it in the page before the next frame.
import { FONT, INK, MUTED, RULE } from "page/colours.js";
import { el, whenReleased } from "page/dom.js";
import { count, percent, shortCount, unitOf } from "page/format.js";
import { textWidth } from "page/graph/scene.js";
import { clamp, maxOf } from "page/lists.js";
import { shortener, wrap } from "page/names.js";

Chart.defaults.font.family = FONT;
Chart.defaults.color = MUTED;
Chart.defaults.borderColor = RULE;
Chart.defaults.animation = false;
Chart.defaults.locale = "en-US";
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.plugins.tooltip.backgroundColor = INK;
Chart.defaults.plugins.legend.labels.boxWidth = 12;

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {number[]} values
 * @property {string} colour
 * @property {string[]} [colours] one for each bar, where some stand out
 * @property {(value: number) => string} [show] for the tooltip; a count by default
 * @property {boolean} [seconds] its axis is in a unit of time
 * @property {boolean} [secondAxis]
 */

/** Any chart. @param {string} label @param {number} height @param {import("chart.js").ChartConfiguration<any>} config */
function chart(label, height, config) {
  const canvas = el("canvas", { role: "img", "aria-label": label });
  const frame = el("div", { class: "chart", style: `min-height: ${height}px` }, canvas);
  // Chart.js measures its container, which the caller has yet to attach.
  queueMicrotask(() => canvas.isConnected && new Chart(canvas, config));
  whenReleased(frame, () => Chart.getChart(canvas)?.destroy());
  return frame;
}

const LONGEST_LABEL = 30;

/**
 * Gives the names on one or two lines, in no more than a share of the chart's width. Chart.js would cut off their start.
 * @param {string[]} names @param {number} share @returns {(this: {chart: {width: number}}, name: unknown, index: number) => string[]}
 */
function fittedLabels(names, share) {
  /** @type {Map<number, string[][]>} */
  const byWidth = new Map();
  /** @param {number} width @param {number} room @returns {string[][]} */
  function fit(width, room) {
    const labels = names.map(shortener(names, 2 * room)).map((text) => wrap(text, room));
    return room > 4 && labels.flat().some((line) => textWidth(line, 12) > width) ? fit(width, room - 2) : labels;
  }
  return function (_, index) {
    const { width } = this.chart;
    if (!byWidth.has(width)) byWidth.set(width, fit(width * share, LONGEST_LABEL));
    return byWidth.get(width)?.[index] ?? [];
  };
}

/** An axis for `series`, and their values in its unit. @param {Series[]} series @param {string} id @param {string} position */
function valueAxis(series, id, position) {
  const unit = series[0].seconds ? unitOf(maxOf(series, (one) => maxOf(one.values, (value) => value || 0)) / 2) : undefined;
  const callback = (/** @type {number} */ value) => shortCount(value) + (unit ? ` ${unit.name}` : "");
  const scale = {
    axis: id[0],
    position,
    beginAtZero: true,
    border: { display: false },
    grid: { drawOnChartArea: id.length === 1 },
    ticks: { callback, maxTicksLimit: 7, maxRotation: 0, precision: unit ? undefined : 0 },
  };
  const datasets = series.map((one) => ({
    label: one.name,
    data: one.values.map((value) => value / (unit?.seconds ?? 1)),
    backgroundColor: one.colours ?? one.colour,
    borderColor: one.colour,
    fill: { target: "origin", above: `${one.colour}26` },
    [`${id[0]}AxisID`]: id,
  }));
  return { scale, datasets };
}

/** @param {string[]} labels @param {Series[]} series those on the second axis last @param {boolean} horizontal @param {string[]} short labels for the axis */
function cartesian(labels, series, horizontal, short = labels) {
  const [along, across] = horizontal ? ["y", "x"] : ["x", "y"];
  const others = series.filter((one) => one.secondAxis);
  const first = valueAxis(series.filter((one) => !one.secondAxis), across, horizontal ? "bottom" : "left");
  const second = others.length ? valueAxis(others, `${across}2`, horizontal ? "top" : "right") : undefined;
  const ticks = horizontal
    ? { callback: fittedLabels(labels, 0.42), autoSkip: false, color: INK, font: { lineHeight: 1.05 } }
    : { callback: (/** @type {number} */ index) => short[index], maxRotation: 0, autoSkipPadding: 24 };
  /** @param {{datasetIndex: number, dataIndex: number}} item */
  const label = ({ datasetIndex, dataIndex }) => {
    const { name, show = count, values } = series[datasetIndex];
    return ` ${name}: ${show(values[dataIndex])}`;
  };
  return {
    data: { labels, datasets: [...first.datasets, ...(second?.datasets ?? [])] },
    options: {
      indexAxis: along,
      interaction: { mode: "index", axis: along, intersect: false },
      scales: { [along]: { ticks, grid: { display: false } }, [across]: first.scale, ...(second && { [`${across}2`]: second.scale }) },
      datasets: { bar: { maxBarThickness: 40, borderRadius: 2, barPercentage: 1, categoryPercentage: horizontal ? 0.72 : 0.9 } },
      elements: { point: { radius: labels.length > 2 ? 0 : 4 }, line: { borderWidth: 2 } },
      plugins: { legend: { display: series.length > 1, align: "end" }, tooltip: { callbacks: { label } } },
    },
  };
}

/** A row of bars for each name. @param {string} label @param {string[]} names @param {Series[]} series */
export const barChart = (label, names, series) =>
  chart(label, (series.length > 1 ? 100 : 44) + names.length * (22 + 6 * series.length), { type: "bar", ...cartesian(names, series, true) });

/** @param {string} label @param {string[]} labels @param {Series[]} series @param {string[]} [short] labels for the axis */
export const columnChart = (label, labels, series, short) => chart(label, 240, { type: "bar", ...cartesian(labels, series, false, short) });

/** @param {string} label @param {string[]} labels @param {Series[]} series @param {string[]} [short] labels for the axis */
export const lineChart = (label, labels, series, short) => chart(label, 240, { type: "line", ...cartesian(labels, series, false, short) });

/** @typedef {{at: number, text: string, shades?: boolean}} Mark a line before the item `at`, and perhaps a shade on all after it */

/** @param {Mark} mark @returns {import("chart.js").Plugin} */
const marker = ({ at, text, shades }) => ({
  id: "mark",
  afterDatasetsDraw({ ctx, chartArea: { left, right, top, bottom, height }, scales: { x } }) {
    const edge = clamp(x.getPixelForValue(at - 0.5), left, right);
    const fitsRight = edge + textWidth(text, 12) + 8 < right;
    ctx.save();
    ctx.fillStyle = `${MUTED}1f`;
    if (shades) ctx.fillRect(edge, top, right - edge, height);
    Object.assign(ctx, { fillStyle: INK, font: `12px ${FONT}`, textAlign: fitsRight ? "left" : "right", textBaseline: "top" });
    ctx.fillRect(edge - 0.5, top, 1, bottom - top);
    ctx.fillText(text, edge + (fitsRight ? 6 : -6), top + 2);
    ctx.restore();
  },
});

/**
 * Stacked columns, or bare lines, with a place on their axis marked.
 * @param {"bar" | "line"} type @param {string} label @param {string[]} labels @param {Series[]} series @param {string[]} [short] @param {Mark} [mark]
 */
export function markedChart(type, label, labels, series, short, mark) {
  const { data, options } = cartesian(labels, series, false, short);
  for (const scale of Object.values(options.scales)) Object.assign(scale, { stacked: type === "bar" });
  const datasets = data.datasets.map((dataset) => ({ ...dataset, fill: false, spanGaps: true, pointRadius: labels.length > 60 ? 0 : 2.5 }));
  return chart(mark ? `${label}. ${mark.text}` : label, 280, { type, data: { labels, datasets }, options, plugins: mark ? [marker(mark)] : [] });
}

/** @typedef {{name: string, value: number}} Part */

/** Shares of `whole`, on at least three axes. @param {string} label @param {Part[]} parts @param {number} whole @param {string} colour */
export function radarChart(label, parts, whole, colour) {
  const axes = [...parts];
  while (axes.length < 3) axes.push({ name: "", value: 0 });
  const dataset = { data: axes.map((part) => part.value / whole), borderColor: colour, backgroundColor: `${colour}40`, pointBackgroundColor: colour, borderWidth: 2 };
  const r = {
    beginAtZero: true,
    ticks: { callback: (/** @type {number} */ share) => percent(share), maxTicksLimit: 4, backdropColor: "transparent", font: { size: 10 } },
    pointLabels: { callback: fittedLabels(axes.map((part) => part.name), 0.26), color: INK, font: { size: 11 } },
  };
  const tip = (/** @type {{dataIndex: number}} */ { dataIndex }) =>
    ` ${count(axes[dataIndex].value)} (${percent(axes[dataIndex].value, whole)})`;
  return chart(label, 290, {
    type: "radar",
    data: { labels: axes.map((part) => part.name), datasets: [dataset] },
    options: { scales: { r }, plugins: { legend: { display: false }, tooltip: { callbacks: { label: tip } } } },
  });
}

/** A doughnut with its figures beside it. @param {string} label @param {(Part & {colour: string})[]} parts @param {number} whole */
export function doughnutChart(label, parts, whole) {
  const names = parts.map((part) => part.name);
  const ring = chart(label, 140, {
    type: "doughnut",
    data: {
      labels: names.map(shortener(names, 16)),
      datasets: [{ data: parts.map((part) => part.value), backgroundColor: parts.map((part) => part.colour) }],
    },
    options: { cutout: "62%", plugins: { legend: { display: false } } },
  });
  const entries = parts.map((part) =>
    el("li", {}, el("i", { style: `background: ${part.colour}` }), el("span", {}, part.name),
      el("b", {}, count(part.value)), el("small", {}, percent(part.value, whole))));
  return el("div", { class: "doughnut" }, ring, el("ul", {}, ...entries));
}
