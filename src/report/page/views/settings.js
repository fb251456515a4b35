// All that made this result.
import { card, columns, el, facts, heading, note, stack } from "page/dom.js";
import { count, counted, duration } from "page/format.js";
import { isLive, log } from "page/live/client.js";
import { report } from "page/report.js";
import { table } from "page/table.js";

/** @param {unknown} value */
const isSet = (value) => value !== undefined && value !== null && value !== false && !(typeof value === "object" && !Object.keys(value ?? {}).length);

/** @param {unknown} value @returns {string | Node} */
function show(value) {
  if (value === true) return "yes";
  if (Array.isArray(value)) return el("ul", { class: "plain" }, ...value.map((item) => el("li", {}, show(item))));
  if (typeof value === "object" && value) return settingsList(value);
  if (Number.isInteger(value)) return count(Number(value));
  return typeof value === "string" && !value.trim() ? JSON.stringify(value) : String(value);
}

/** "lifecycle-column" is "Lifecycle column". @param {string} key */
const inWords = (key) => key[0].toUpperCase() + key.slice(1).replace(/[-_]/g, " ");

/** @param {object} settings */
const settingsList = (settings) =>
  facts(...Object.entries(settings).map(([key, value]) => /** @type {import("page/dom.js").Fact} */ (isSet(value) && [inWords(key), show(value)])));

/** Each as it is typed, with its line of the help. @param {Record<string, unknown>} settings */
function optionTable(settings) {
  const rows = Object.entries(settings).filter(([, value]) => isSet(value)).map(([key, value]) =>
    ({ value, ...(report.options.rows.find((option) => option.key === key) ?? { key, option: inWords(key), help: "" }) }));
  return table("Options", [
    { title: "Option", value: (row) => row.option, show: (option) => el("code", {}, option) },
    { title: "Value", value: (row) => String(row.value), show: (_, { key, value }) => (key.endsWith("_s") ? duration(Number(value)) : show(value)) },
    { title: "Meaning", value: (row) => row.help },
  ], rows, rows.length);
}

function licences() {
  const notices = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-licence]"));
  return [...notices].map(({ dataset, textContent }) => el("details", {}, el("summary", {}, dataset.licence), el("pre", {}, textContent)));
}

/** @param {HTMLElement} root */
function draw(root) {
  const { read_as: readAs, ...options } = report.settings;
  const files = card(report.sections.changes ? "Input of the new log" : "Input", show(report.files.rows.map((file) => file.name)),
    report.files.omitted > 0 && note(`and ${counted(report.files.omitted, "other file")}`),
    isSet(readAs) && el("h4", {}, "Read as"), isSet(readAs) && show(readAs));
  root.append(
    heading("Settings", "All that affects this result, guesses included.", !isLive && " The command line and the timings are in metrics.json."),
    columns(
      card("Options in effect", optionTable(options)),
      stack(files,
        isLive && log.notices.length > 0 && card("Notices of the reading", show(log.notices)),
        card("About this page", note(`Made by casemill ${report.version}. ${isLive ? "It talks only to casemill explore" : "It loads nothing and sends nothing"}. It carries these libraries:`), ...licences()))));
}

/** @type {import("page/main.js").View} */
export const view = { id: "settings", title: "Settings", compares: true, draw };
