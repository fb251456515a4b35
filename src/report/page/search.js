// A search field with suggestions, which the arrow keys walk and Enter or a click picks.
import { newId } from "page/controls.js";
import { el, fill } from "page/dom.js";
import { count, counted } from "page/format.js";
import { descending } from "page/lists.js";

/**
 * @typedef {{id: string | number, name: string}} Named
 * @typedef {{items: Named[], absent: string}} Findable `absent` is said when no item matches
 */

const SUGGESTIONS = 8;

/**
 * The activities or resources of a page, which need not be all of the log's.
 * @param {import("page/report.js").Table<Named>} table @param {string} kind @param {string} file that has them all @returns {Findable}
 */
export const findable = ({ rows, omitted }, kind, file) => ({
  items: rows,
  absent: omitted
    ? `No ${kind} in this page has that name. It holds ${count(rows.length)} and leaves out ${counted(omitted, "rare one")}: see ${file}.`
    : `No ${kind} has that name.`,
});

/** @param {string} text */
const folded = (text) => text.normalize().toLowerCase();

/** @param {string} label @param {() => Findable} offer @param {(item: Named) => void} pick */
export function search(label, offer, pick) {
  const list = el("div", { id: newId(), role: "listbox", "aria-label": "Suggestions" });
  const remark = el("p", { role: "status" });
  // A press on a suggestion must not take the focus, which would close them.
  const popup = el("div", { class: "suggestions", hidden: true, mousedown: (event) => event.preventDefault() }, list, remark);
  const input = el("input", {
    type: "search", role: "combobox", placeholder: label, autocomplete: "off", "aria-label": label, "aria-controls": list.id, "aria-expanded": "false",
    input: suggest, focus: suggest, blur: () => open(false), keydown: onKey,
  });
  /** @type {Named[]} */
  let suggested = [];
  let active = 0;

  /** @param {boolean} isOpen */
  function open(isOpen) {
    popup.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
  }
  /** @param {number} index */
  function activate(index) {
    active = (index + suggested.length) % suggested.length;
    [...list.children].forEach((option, i) => (option.ariaSelected = String(i === active)));
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  }
  /** @param {Named} item */
  function choose(item) {
    input.value = "";
    suggest();
    pick(item);
  }
  function suggest() {
    const [text, { items, absent }] = [folded(input.value.trim()), offer()];
    const matches = text ? items.filter((item) => folded(item.name).includes(text)) : [];
    suggested = descending(matches, (item) => Number(folded(item.name) === text)).slice(0, SUGGESTIONS);
    fill(list, ...suggested.map((item) => el("div", { id: newId(), role: "option", click: () => choose(item) }, item.name)));
    fill(remark, matches.length ? matches.length > SUGGESTIONS && `and ${count(matches.length - SUGGESTIONS)} more` : absent);
    activate(0);
    open(text !== "");
  }
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!suggested.length || !["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Enter") choose(suggested[active]);
    else activate(active + (event.key === "ArrowDown" ? 1 : -1));
  }
  return el("div", { class: "search", role: "search" }, input, popup);
}
