// The way back to batch: the command that gives what is shown, and its results as files.
import { button } from "page/controls.js";
import { download, el, fill, note } from "page/dom.js";
import { Latest, fetchFile, log } from "page/live/client.js";
import { openDialog } from "page/live/dialogs.js";
import { listField } from "page/live/fields.js";
import { askedIn } from "page/live/questions.js";
import { argumentsOf, filters } from "page/live/selection.js";
import { parse, quoted } from "page/live/words.js";
import { state } from "page/state.js";

/** @import {View} from "page/main.js" */

const TABLES = ["dfg", "activities", "variants", "cases", "resources", "handover", "resource-activities"];

/** The graphs' thresholds have their options' names in the state. */
const thresholds = () => ["min-count", "min-dependency", "min-handover"].flatMap((name) => (state.number(name) === undefined ? [] : [`--${name}`, String(state.number(name))]));

/** @param {View} view @param {View[]} views those whose questions are wanted */
function commandOf(view, views) {
  const checks = view.parts?.().includes("conformance");
  const question = checks ? askedIn(view) : [...views.flatMap(askedIn), ...thresholds()];
  const words = argumentsOf(filters(), question);
  return { words, line: quoted(["casemill", checks ? "check" : "mine", ...log.arguments, ...(checks ? (log.model ?? []) : []), ...words, "-o", "results"]) };
}

/** @param {View} view that is shown @param {View[]} all */
export function openBatchDialog(view, all) {
  const [asking, status, line] = [new Latest(), el("p", { role: "status" }), el("pre", { tabindex: 0 })];
  const others = el("input", { type: "checkbox", change: showLine });
  const command = () => commandOf(view, others.checked ? all : [view]);
  const table = listField("Table", "", [...(view.asks?.tables(parse(askedIn(view))) ?? []), ...TABLES].map((name) => [name, `${name}.csv`]));

  function showLine() {
    line.textContent = command().line;
  }
  /** @param {string} name @param {string} route @param {object} body */
  function save(name, route, body) {
    fill(status, `Preparing ${name}…`);
    asking.run((signal) => fetchFile(route, body, signal), (content) => {
      download(name, content);
      fill(status, `${name} is in your downloads.`);
    }, (error) => fill(status, el("span", { class: "problem" }, error.message)));
  }
  const saveTable = (name = table.read()) => save(`${name}.csv`, "table", { table: name, arguments: [...command().words, ...(name === "cases" ? ["--case-table"] : [])] });
  const copy = () => navigator.clipboard.writeText(command().line).then(() => fill(status, "Copied."), () => getSelection()?.selectAllChildren(line));

  showLine();
  openDialog("Save or repeat this", asking,
    note("Run where explore was started, this command gives the same figures."), line,
    all.some((other) => other !== view && askedIn(other).length) && el("label", {}, others, " With the questions of the other views"),
    el("div", { class: "fields" },
      button("Copy the command", copy),
      button("Save report.html", () => save("report.html", "html", { arguments: command().words })),
      button("Download the events", () => save("events.csv", "events", { arguments: argumentsOf(filters()) }))),
    el("div", { class: "fields" }, table.element, button("Download the table", () => saveTable())),
    status);
}
