// The source of data under `casemill explore`: it asks the server for what the selection and the shown view need.
import { button } from "page/controls.js";
import { card, el, note } from "page/dom.js";
import { count, counted } from "page/format.js";
import { showHeader } from "page/header.js";
import { Latest, Unreachable, ask, connect, log, takeToken } from "page/live/client.js";
import { askedIn } from "page/live/questions.js";
import { argumentsOf, canUndo, filters, noteSelection, undo } from "page/live/selection.js";
import { Toolbar } from "page/live/toolbar.js";
import { same } from "page/live/words.js";
import { adopt, report, unpacked } from "page/report.js";

/** @import {Filter, Removal} from "page/live/selection.js" */
/** @import {View} from "page/main.js" */
/** @import {Source, Supply} from "page/source.js" */

/**
 * @typedef {{selection: Filter[], asked: string[], parts: string[]}} Question
 * @typedef {{question: Question, events: number, cases: number, removals: Removal[], notices: string[]}} Answer
 */

/** Up to so many events all parts come at once, which spares the next view a question. */
const SMALL_LOG = 200_000;

/** @param {View} view @returns {Question} */
const questionOf = (view) => ({
  selection: filters(),
  asked: askedIn(view),
  parts: [...new Set([...(log.events <= SMALL_LOG ? ["variants", "people"] : []), ...(view.parts?.() ?? [])])],
});

/** Whether the answer to `held` serves for `wanted`. @param {Question} held @param {Question} wanted */
const covers = (held, wanted) =>
  same(held.selection, wanted.selection) && (!wanted.asked.length || same(held.asked, wanted.asked)) && wanted.parts.every((part) => held.parts.includes(part));

/** @param {number | undefined} part undefined while it is not known @param {number} whole @param {string} unit */
const sizeOf = (part, whole, unit) => (part === whole ? "" : `${part === undefined ? "…" : count(part)} of `) + counted(whole, unit);

/** A view that needs a section must have a way to ask for it. @param {View} view */
const isOffered = ({ sections, asks, parts }) => (parts?.().includes("conformance") ? log.model !== null : !sections || asks !== undefined);

const undoButton = () => canUndo() && el("p", {}, button("Undo the last filter", undo));

/** @implements {Source} */
export class LiveSource {
  #asking = new Latest();
  /** @type {Question | undefined} */
  #running;
  /** @type {Answer | undefined} */
  #held;
  /** @type {{question: Question, error: Error} | undefined} */
  #failure;
  /** @type {Toolbar | undefined} */
  #toolbar;
  #refresh = () => {};

  /** @param {View[]} views @param {() => void} refresh */
  async open(views, refresh) {
    await connect();
    const offered = views.filter(isOffered);
    this.#refresh = refresh;
    this.#toolbar = new Toolbar(offered);
    return offered;
  }

  /** @param {View} view @returns {Supply} */
  supply(view) {
    takeToken();
    noteSelection();
    const question = questionOf(view);
    const answer = this.#held && covers(this.#held.question, question) ? this.#held : undefined;
    if (!same(this.#failure?.question, question)) this.#failure = undefined;
    this.#pursue(answer || this.#failure ? undefined : question);

    const sizes = same(this.#held?.question.selection, question.selection) ? this.#held : undefined;
    showHeader(log.name, [sizeOf(sizes?.cases, log.cases, "case"), sizeOf(sizes?.events, log.events, "event")]);
    this.#toolbar?.show(view, sizes?.removals ?? [], answer?.notices ?? []);
    if (this.#failure) return { instead: this.#apology(this.#failure.error) };
    if (!answer) return { pending: true };
    if (!answer.cases) return { instead: card("No case is left", note("The filters together leave no events. Each chip says what it removed."), undoButton()) };
    const isAsked = view.asks?.selects ? view.sections?.some((key) => key in report.sections) : question.asked.length > 0;
    return view.asks?.prompt && !isAsked ? { instead: card(view.title, el("p", {}, view.asks.prompt)) } : {};
  }

  /** Makes it the one question that runs. @param {Question | undefined} question */
  #pursue(question) {
    if (same(question, this.#running)) return;
    this.#running = question;
    this.#asking.cancel();
    this.#toolbar?.showWork(question !== undefined);
    if (!question) return;
    const body = { arguments: argumentsOf(question.selection, question.asked), parts: question.parts };
    this.#asking.run((signal) => ask("report", body, signal), (data) => this.#accept(question, data), (error) => {
      this.#failure = { question, error };
      this.#refresh();
    });
  }

  /** @param {Question} question @param {any} data */
  #accept(question, data) {
    this.#held = { question, events: data.events, cases: data.cases, removals: unpacked(data.removals).rows, notices: data.notices };
    if (data.cases) adopt(data);
    this.#refresh();
  }

  /** @param {Error} error */
  #apology(error) {
    const retry = () => {
      this.#failure = undefined;
      this.#refresh();
    };
    const message = el("p", { role: "alert" }, error.message);
    return error instanceof Unreachable
      ? card("No connection", message, note("The address of this page holds your filters and questions."), el("p", {}, button("Try again", retry)))
      : card("This question has no answer", message, undoButton());
  }
}
