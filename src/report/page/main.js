// Lists the views, gets the data that the state asks for, and shows the view that it names.
import { card, el, fill, heading, release, required } from "page/dom.js";
import { counted } from "page/format.js";
import { adopt, logName, report } from "page/report.js";
import { source } from "page/source.js";
import { link, state, updateFollowers, watch } from "page/state.js";

/** @import {Arrival} from "page/state.js" */

/**
 * @typedef {object} View what a file in views/ exports as `view`. It reads `report` only when it is called
 * @property {string} id
 * @property {string} title
 * @property {string[]} [sections] the view is offered only if `report.sections` has one of these keys
 * @property {() => string | false} [obstacle] why it has nothing to show, which is then said in its place
 * @property {boolean} [compares] a page that compares two logs offers only views that have this
 * @property {boolean} [opens] the page opens on the last offered view that has this
 * @property {(root: HTMLElement) => Update | void} draw fills `root`, when the view is first shown with this data
 *
 * @typedef {() => void} Update brings the view in line with the state, after `draw` and after each change
 * @typedef {{view: View, link: HTMLElement, root: HTMLElement, update?: Update | void}} Tab
 */

/** @type {{view: View}[]} */
const modules = await Promise.all([
  import("page/views/changes.js"),
  import("page/views/change-map.js"),
  import("page/views/overview.js"),
  import("page/views/map.js"),
  import("page/views/dependency.js"),
  import("page/views/model.js"),
  import("page/views/conformance.js"),
  import("page/views/bottlenecks.js"),
  import("page/views/variants.js"),
  import("page/views/people.js"),
  import("page/views/groups.js"),
  import("page/views/settings.js"),
]);

const main = required("main");
/** @type {Tab[]} */
let tabs = [];
/** @type {{question: string, controller: AbortController} | undefined} */
let asked;
/** @type {Arrival | undefined} one that still waits for its data */
let arrival;

/** @param {View} view */
const isOffered = ({ sections, compares }) =>
  (!sections || sections.some((key) => key in report.sections)) && (compares || !report.sections.changes);

/** Starts afresh with new data. */
function drawFrame() {
  tabs = modules.map((module) => module.view).filter(isOffered).map((view) => ({
    view,
    link: link(view.id, {}, view.title),
    root: el("section", { id: `view-${view.id}`, class: "view", "aria-label": view.title, tabindex: -1 }),
  }));
  const sizes = report.sections.changes ? [] : [counted(report.cases, "case"), counted(report.events, "event")];
  fill(required("#log-name"), logName());
  fill(required("#log-size"), ...sizes.map((size) => el("span", {}, size)));
  fill(required("#filtered"), link("overview", { at: "rows" }, "Filtered")).hidden =
    Boolean(report.sections.changes) || !report.removals.rows.some((removal) => removal.events > 0);
  fill(required("nav"), ...tabs.map((tab) => tab.link));
  release(main);
  fill(main, ...tabs.map((tab) => tab.root));
}

/** @param {Tab} tab */
function drawView({ view, root }) {
  const obstacle = view.obstacle?.();
  return obstacle ? root.append(heading(view.title), card("Nothing to show", el("p", {}, obstacle))) : view.draw(root);
}

/** @param {HTMLElement} root @param {Arrival} arrival */
function scrollOnArrival(root, { scroll }) {
  const anchor = scroll === undefined && root.querySelector(`[data-anchor="${CSS.escape(state.text("at") ?? "")}"]`);
  if (anchor) anchor.scrollIntoView();
  else scrollTo(0, scroll ?? 0);
}

function showView() {
  const shown = tabs.find((tab) => tab.view.id === state.view()) ?? tabs.findLast((tab) => tab.view.opens) ?? tabs[0];
  const hadFocus = main.contains(document.activeElement);
  for (const tab of tabs) {
    tab.root.hidden = tab !== shown;
    tab.link.setAttribute("aria-current", tab === shown ? "page" : "false");
  }
  if (!shown.root.hasChildNodes()) shown.update = drawView(shown);
  for (const part of [required("header"), shown.root]) updateFollowers(part);
  shown.update?.();
  if (hadFocus && !shown.root.contains(document.activeElement)) shown.root.focus({ preventScroll: true });
  if (arrival) scrollOnArrival(shown.root, arrival);
  arrival = undefined;
  document.title = `${logName()} · ${shown.view.title}`;
  document.body.dataset.view = shown.view.id;
}

/** The data at hand stays in sight until the answer comes. @param {URLSearchParams} question */
async function ask(question) {
  asked?.controller.abort();
  asked = { question: String(question), controller: new AbortController() };
  const { signal } = asked.controller;
  main.ariaBusy = "true";
  const answer = await source.load(question, signal).then((data) => ({ data }), (/** @type {Error} */ error) => ({ error }));
  if (signal.aborted) return;
  main.ariaBusy = null;
  if ("error" in answer) {
    tabs = [];
    release(main);
    fill(main, el("p", { class: "view", role: "alert" }, `The data could not be loaded: ${answer.error.message}`));
    return;
  }
  adopt(answer.data);
  drawFrame();
  showView();
}

watch((next) => {
  arrival = next ?? arrival;
  const question = new URLSearchParams(source.keys.flatMap((key) => state.list(key).map((value) => [key, value])));
  if (String(question) !== asked?.question) ask(question);
  else if (tabs.length) showView();
});
