// Numbers, durations and dates in words. They read the same whatever the browser's language and time zone.

const grouped = new Intl.NumberFormat("en-US");
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const rounded = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });
const significant = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** 1,234,567 @param {number} value */
export const count = (value) => grouped.format(value);

/** 1.23M, where room is short. @param {number} value */
export const shortCount = (value) => (value < 100_000 ? count(value) : compact.format(value));

/** 0.0123 @param {number} value */
export const fraction = (value) => significant.format(value);

/** 3 cases @param {number} value @param {string} one @param {string} many */
export const counted = (value, one, many = `${one}s`) => `${count(value)} ${value === 1 ? one : many}`;

/** 12.3%, and never 0% or 100% unless that is exact. @param {number} part @param {number} whole */
export function percent(part, whole = 1) {
  const share = whole ? (100 * part) / whole : 0;
  if (share > 0 && share < 0.1) return "<0.1%";
  if (share > 99.9 && share < 100) return ">99.9%";
  return `${rounded.format(share)}%`;
}

/** 12 (3.4%) @param {number} part @param {number} whole */
export const countAndShare = (part, whole) => `${count(part)} (${percent(part, whole)})`;

export const DAY = 86400;

/** @type {{name: string, seconds: number}[]} */
const UNITS = [
  { name: "yr", seconds: 365.25 * DAY },
  { name: "d", seconds: DAY },
  { name: "h", seconds: 3600 },
  { name: "min", seconds: 60 },
  { name: "s", seconds: 1 },
  { name: "ms", seconds: 1e-3 },
  { name: "µs", seconds: 1e-6 },
];

let workingTime = false;

/** Working time is never told in days, which could mean 8 hours or 24. @param {boolean} is */
export const setWorkingTime = (is) => (workingTime = is);
export const isWorkingTime = () => workingTime;

/** The largest unit that `seconds` fills. @param {number} seconds */
export const unitOf = (seconds, inHours = workingTime) =>
  UNITS.find((unit) => seconds >= unit.seconds && !(inHours && unit.seconds >= DAY)) ?? { name: "s", seconds: 1 };

/** @param {number} seconds @param {{name: string, seconds: number}} unit */
const inUnit = (seconds, unit) => `${rounded.format(seconds / unit.seconds)} ${unit.name}`;

/** 3.5 h @param {number} seconds */
export const duration = (seconds) => inUnit(seconds, unitOf(seconds));

/** The same for time by the clock, even where durations are working time. @param {number} seconds */
export const elapsed = (seconds) => inUnit(seconds, unitOf(seconds, false));

/** +3, or −2 h. @param {number} value @param {(value: number) => string} show */
export const signed = (value, show = count) => (value ? (value > 0 ? "+" : "−") + show(Math.abs(value)) : "0");

const dates = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

/** 20 Jan 2024 @param {number} milliseconds */
export const date = (milliseconds) => dates.format(milliseconds);

/** 20 Jan 2024 09:30 @param {number} milliseconds @param {boolean} withSeconds */
export const dateAndTime = (milliseconds, withSeconds = false) =>
  `${date(milliseconds)} ${new Date(milliseconds).toISOString().split("T")[1].slice(0, withSeconds ? 8 : 5)}`;

/** Without control characters, which neither XML nor a label can hold. @param {string} text */
export const printable = (text) => text.replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
