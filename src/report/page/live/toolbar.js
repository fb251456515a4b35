// Above the view: the filters as chips, what the server is doing, and the view's question.
import { button } from "page/controls.js";
import { el, fill, required } from "page/dom.js";
import { counted, percent } from "page/format.js";
import { sumOf } from "page/lists.js";
import { openBatchDialog } from "page/live/batch.js";
import { Latest, ask } from "page/live/client.js";
import { openFilterDialog } from "page/live/dialogs.js";
import { phraseOf } from "page/live/kinds.js";
import { askedIn, questionForm } from "page/live/questions.js";
import { canUndo, drops, filters, judgesCases, removalsByFilter, select, undo } from "page/live/selection.js";
import { quoted } from "page/live/words.js";

/** @import {Filter, Removal} from "page/live/selection.js" */
/** @import {View} from "page/main.js" */

const PROGRESS_MILLISECONDS = 500;

/** @param {Removal[]} removals */
function toll(removals) {
  const cases = sumOf(removals, (removal) => removal.cases ?? 0);
  const cutsEvents = removals.some((removal) => !removal.set);
  const events = cutsEvents ? sumOf(removals, (removal) => removal.events) : 0;
  return [events > 0 && `−${counted(events, "event")}`, cases > 0 && `−${counted(cases, "case")}`].filter(Boolean).join(", ") || "removes nothing";
}

/** @param {Filter} filter @param {number} place @param {Removal[]} removals */
function chip(filter, place, removals) {
  const text = (judgesCases(filter) ? `${drops(filter) ? "Drop" : "Keep"} cases ` : "") + phraseOf(filter);
  return el("li", { class: drops(filter) && "drops" },
    el("button", { type: "button", title: quoted(filter), click: () => openFilterDialog(filter) }, text),
    removals.length > 0 && el("small", {}, toll(removals)),
    button("×", () => select(filters().toSpliced(place, 1)), `Remove: ${text}`));
}

/** Fills `element` anew only if `key` has changed, so that typing and the focus outlast an answer. @param {HTMLElement} element @param {unknown} key @param {() => import("page/dom.js").Child[]} content */
function refill(element, key, content) {
  if (element.dataset.shows !== JSON.stringify(key)) fill(element, ...content()).dataset.shows = JSON.stringify(key);
}

export class Toolbar {
  #chips = el("ul", { class: "chips", "aria-label": "Filters" });
  #add = button("Add a filter", () => openFilterDialog());
  #undo = button("Undo", () => canUndo() && undo());
  #status = el("p", { class: "working", role: "status" });
  #question = el("div", { class: "question" });
  #notices = el("ul", { class: "notices", "aria-label": "Notices" });
  #polling = new Latest();
  #timer = 0;
  #view;

  /** @param {View[]} views */
  constructor(views) {
    this.#view = views[0];
    const save = button("Save or repeat…", () => openBatchDialog(this.#view, views));
    const tools = fill(required("#tools"), el("div", { class: "selection" }, this.#chips, this.#add, this.#undo, this.#status, save), this.#question, this.#notices);
    tools.hidden = false;
    new ResizeObserver(() => document.body.style.setProperty("--tools", `${Math.ceil(tools.getBoundingClientRect().height)}px`)).observe(tools);
  }

  /** @param {View} view @param {Removal[]} removals none while they are not known @param {string[]} notices */
  show(view, removals, notices) {
    const [selection, hadFocus] = [filters(), this.#chips.contains(document.activeElement)];
    const tolls = removalsByFilter(selection, removals);
    this.#view = view;
    this.#undo.ariaDisabled = String(!canUndo());
    refill(this.#chips, [selection, tolls], () => selection.map((filter, place) => chip(filter, place, tolls[place])));
    refill(this.#question, [view.id, askedIn(view)], () => [questionForm(view)]);
    refill(this.#notices, notices, () => notices.map((notice) => el("li", {}, notice)));
    if (hadFocus && !this.#chips.contains(document.activeElement)) this.#add.focus();
  }

  /** @param {boolean} isWorking */
  showWork(isWorking) {
    const poll = () => this.#polling.run((signal) => ask("progress", {}, signal), ({ share }) => share && fill(this.#status, `Working… ${percent(share)}`), () => {});
    clearInterval(this.#timer);
    this.#polling.cancel();
    fill(this.#status, isWorking && "Working…");
    if (isWorking) this.#timer = setInterval(poll, PROGRESS_MILLISECONDS);
  }
}
