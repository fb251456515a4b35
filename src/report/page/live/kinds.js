// The kinds of filter: the form that sets each by hand, and the words on its chip.
import { duration } from "page/format.js";
import { log } from "page/live/client.js";
import { optionNamed, parse, quoted } from "page/live/words.js";

/** @import {Entry, Form} from "page/live/form.js" */
/** @typedef {Entry & {says?: (...values: string[]) => string}} Spoken */
/** @typedef {{name: string, entries: Spoken[], another?: string, any?: boolean}} Kind with `any`, one of its rows is enough */

/** The page writes hours and seconds, where a reader thinks in days. @param {string} text */
function spokenDuration(text) {
  const [, number, unit] = text.match(/^([\d.]+)([hs])$/) ?? [];
  return unit ? duration(Number((Number(number) * (unit === "h" ? 3600 : 1)).toFixed(4))) : text;
}

/** @param {string} text */
const spokenTime = (text) => text.replace(/T00:00:00Z$|:00Z$|Z$/, " UTC").replace(/(\d)T/, "$1 ");

/** @param {string} text */
const spokenVariant = (text) => `variant ${text.replace(/^\["|"\]$/g, "").replaceAll('","', " → ")}`;

/** @param {string} option @param {string} words @returns {Spoken} */
const activity = (option, words) => ({ option, labels: ["Activity"], says: (name) => `${words} ${name}` });

/** @param {string} option @param {string} label @param {string} words @returns {Spoken} */
const moment = (option, label, words) => ({ option, labels: [label], example: "2024-03-01 09:00", optional: true, says: (time) => `${words} ${spokenTime(time)}` });

/** @type {Kind[]} */
const KINDS = [
  { name: "Cases with an activity", entries: [activity("with", "with")], another: "And another" },
  { name: "Cases without an activity", entries: [activity("without", "without")], another: "And another" },
  { name: "Cases that start with", entries: [activity("starts-with", "starting with")], another: "Or another", any: true },
  { name: "Cases that end with", entries: [activity("ends-with", "ending with")], another: "Or another", any: true },
  { name: "Cases with a step", entries: [{ option: "directly-follows", labels: ["Activity", "Directly followed by"], says: (a, b) => `with ${a} → ${b}` }] },
  { name: "Cases with one activity after another", entries: [{ option: "follows", labels: ["Activity", "Some time later"], says: (a, b) => `with ${a}, and later ${b}` }] },
  { name: "Cases in which one person did two things", entries: [{ option: "same-resource", labels: ["Activity", "And also"], says: (a, b) => `where one person did ${a} and ${b}` }] },
  { name: "Cases of a variant", entries: [{ option: "variant", labels: ["Activities"], example: '["Receive order","Reject order"]', says: (text) => `of the ${spokenVariant(text)}` }] },
  { name: "Cases with a matching event", entries: [{ option: "case-where", says: (condition) => `with an event of ${condition}` }], another: "Another condition" },
  { name: "Cases by their value in a column", entries: [{ option: "case-value", says: (condition) => `of ${condition}` }], another: "Another condition" },
  { name: "Cases by when they start", entries: [moment("since", "At or after", "starting from"), moment("until", "Before", "starting before")] },
  {
    name: "Cases by duration",
    entries: [
      { option: "min-duration", labels: ["At least"], example: "36h", optional: true, says: (time) => `lasting at least ${spokenDuration(time)}` },
      { option: "max-duration", labels: ["At most"], example: "14d", optional: true, says: (time) => `lasting ${time.endsWith("999s") ? "under" : "at most"} ${spokenDuration(time)}` },
    ],
  },
  {
    name: "Cases that are late",
    entries: [
      { option: "between", labels: ["From", "To"], says: (a, b) => `taking from ${a} to ${b}` },
      { option: "within", labels: ["Within"], example: "48h", says: (time) => `over ${spokenDuration(time)}` },
      { option: "late" },
    ],
  },
  { name: "Cases of the most frequent variants", entries: [{ option: "top-variants", labels: ["Variants"], example: "10", says: (count) => `The ${count} most frequent variants` }] },
  { name: "Events that match", entries: [{ option: "where", says: (condition) => `Events of ${condition}` }], any: true },
  { name: "Events from a time on", entries: [{ ...moment("events-since", "At or after", "Events from"), optional: false }] },
  { name: "Events before a time", entries: [{ ...moment("events-until", "Before", "Events before"), optional: false }] },
  { name: "Events between two activities", entries: [{ option: "trim", labels: ["From", "To"], says: (a, b) => `Events from ${a} to ${b}` }] },
  { name: "Working hours", entries: [{ option: "hours", labels: ["Hours"], example: "Mon-Fri 09:00-17:00", says: (hours) => `Working hours ${hours}` }], another: "More hours" },
];

/** Those that this server knows, but for what it was given at its start. */
export const kinds = () => KINDS.filter(({ entries }) => entries.every(({ option }) => optionNamed(option) && !log.arguments.includes(`--${option}`)));

/** @param {string[]} filter */
export const kindOf = (filter) => KINDS.find(({ entries }) => entries.some(({ option }) => `--${option}` === filter[0]));

/** Without what --invert does to it. @param {string[]} filter */
export function phraseOf(filter) {
  const kind = kindOf(filter);
  const phrases = parse(filter).filter(({ name }) => name !== "invert" && name !== "late").map(({ name, values }) =>
    kind?.entries.find(({ option }) => option === name)?.says?.(...values) ?? quoted([`--${name}`, ...values]));
  // "lasting at least 2 d, lasting under 3 d" says its first words once.
  const lead = phrases[0]?.match(/^Events of |^with an event of |^\S+ /)?.[0] ?? "";
  return phrases.map((phrase, i) => (i && phrase.startsWith(lead) ? phrase.slice(lead.length) : phrase)).join(kind?.any ? " or " : ", ");
}
