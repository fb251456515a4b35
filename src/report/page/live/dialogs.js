// The dialog that sets a filter by hand, and the frame of any dialog.
import { button } from "page/controls.js";
import { el, fill, note } from "page/dom.js";
import { Latest, ask } from "page/live/client.js";
import { listField } from "page/live/fields.js";
import { form, optionFields } from "page/live/form.js";
import { kindOf, kinds } from "page/live/kinds.js";
import { addFilter, drops, judgesCases } from "page/live/selection.js";
import { optionNamed } from "page/live/words.js";

/** @import {Filter} from "page/live/selection.js" */

/** Opens it. Closing it calls off what it is asking. @param {string} title @param {Latest} asking @param {import("page/dom.js").Child[]} children */
export function openDialog(title, asking, ...children) {
  function close() {
    asking.cancel();
    dialog.remove();
  }
  /** @type {HTMLDialogElement} */
  const dialog = el("dialog", { "aria-label": title, close }, el("h2", {}, title), ...children, button("×", () => dialog.close(), "Close"));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** @param {Filter} [edited] */
export function openFilterDialog(edited) {
  const offered = kinds();
  const kind = listField("Filter", kindOf(edited ?? [])?.name ?? "", offered.map(({ name }) => [name, name]));
  const fate = listField("These cases", edited && drops(edited) ? "--invert" : "", [["", "Keep them"], ["--invert", "Drop them"]]);
  const [body, problem, asking] = [el("div", { class: "stack" }), el("p", { class: "problem", role: "alert" }), new Latest()];
  /** @type {() => Filter} */
  let read;

  /** @param {Filter} words */
  function showKind(words) {
    const chosen = offered.find(({ name }) => name === kind.read()) ?? offered[0];
    const fields = optionFields(chosen, words);
    const isOfCases = judgesCases([`--${chosen.entries[0].option}`]);
    read = () => [...fields.read(), ...(isOfCases && fate.read() ? [fate.read()] : [])];
    fill(body, ...fields.elements, isOfCases && fate.element, ...chosen.entries.map(({ option }) => note(el("code", {}, `--${option}`), ` ${optionNamed(option)?.help}`)));
    fill(problem);
  }
  /** The server judges it first, so that a slip can be mended where it was made. */
  function submit() {
    const filter = read();
    const accept = () => {
      dialog.close();
      addFilter(filter, edited);
    };
    if (!filter.some((word) => word !== "--invert")) return fill(problem, "Fill in at least one field.");
    fill(problem);
    asking.run((signal) => ask("query", { arguments: filter, tables: [] }, signal), accept, (error) => fill(problem, error.message));
  }
  kind.element.addEventListener("change", () => showKind([]));
  showKind(edited ?? []);
  const dialog = openDialog(edited ? "Change the filter" : "Add a filter", asking,
    form("Filter by hand", submit, kind.element, body, problem, el("button", { class: "primary" }, "Apply")));
}
