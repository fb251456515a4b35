// All that made this result.
import { card, columns, el, facts, heading, note, stack } from "page/dom.js";
import { counted } from "page/format.js";
import { report } from "page/report.js";

/** @param {unknown} value */
const isSet = (value) => value !== undefined && value !== null && value !== false && !(typeof value === "object" && !Object.keys(value ?? {}).length);

/** @param {unknown} value @returns {string | Node} */
function show(value) {
  if (value === true) return "yes";
  if (Array.isArray(value)) return el("ul", { class: "plain" }, ...value.map((item) => el("li", {}, show(item))));
  if (typeof value === "object" && value) return settingsList(value);
  return typeof value === "string" && !value.trim() ? JSON.stringify(value) : String(value);
}

/** @param {object} settings */
const settingsList = (settings) =>
  facts(...Object.entries(settings).map(([key, value]) => /** @type {import("page/dom.js").Fact} */ (isSet(value) && [key, show(value)])));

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
    heading("Settings", "All that affects this result, guesses included. The command line and the timings are in metrics.json."),
    columns(
      card("Options in effect", settingsList(options)),
      stack(files,
        card("About this page", note(`Made by casemill ${report.version}. It loads nothing and sends nothing. It carries these libraries:`), ...licences()))));
}

/** @type {import("page/main.js").View} */
export const view = { id: "settings", title: "Settings", compares: true, draw };
