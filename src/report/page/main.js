// Lists the views, and shows the one that the state names, with the data that the source has for it.
import { card, el, fill, heading, note, release, required } from "page/dom.js";
import { isLive } from "page/live/client.js";
import { LiveSource } from "page/live/source.js";
import { report } from "page/report.js";
import { embeddedSource } from "page/source.js";
import { link, state, updateFollowers, watch } from "page/state.js";

/** @import {Arrival} from "page/state.js" */

/**
 * @typedef {object} View what a file in views/ exports as `view`. It reads `report` only when it is called
 * @property {string} id
 * @property {string} title
 * @property {string[]} [sections] the view is offered only if `report.sections` has one of these keys
 * @property {() => string | false} [obstacle] why it has nothing to show, which is then said in its place
 * @property {boolean} [compares] a page that compares two logs offers only views that have this
 * @property {boolean | "first"} [opens] the page opens on the last offered view that has this, unless one has "first"
 * @property {boolean} [live] only `casemill explore` offers it
 * @property {() => ("variants" | "people" | "conformance")[]} [parts] the costly ones that explore must work out for it
 * @property {import("page/live/questions.js").Asks} [asks] the options by which explore gets its `sections`
 * @property {(root: HTMLElement) => Update | void} draw fills `root`, when the view is first shown with this data
 *
 * @typedef {() => void} Update brings the view in line with the state, after `draw` and after each change
 * @typedef {{view: View, link: HTMLElement, root: HTMLElement, drawnFrom?: object, update?: Update | void}} Tab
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
  import("page/views/rework.js"),
  import("page/views/variants.js"),
  import("page/views/people.js"),
  import("page/views/four-eyes.js"),
  import("page/views/milestones.js"),
  import("page/views/groups.js"),
  import("page/views/comparison.js"),
  import("page/views/drivers.js"),
  import("page/views/trend.js"),
  import("page/views/slowest.js"),
  import("page/views/cases.js"),
  import("page/views/settings.js"),
]);

/** @type {import("page/source.js").Source} */
const source = isLive ? new LiveSource() : embeddedSource;
const main = required("main");
/** @type {Tab[]} */
let tabs = [];
/** @type {Arrival | undefined} one that still waits for its data */
let arrival;

/** @param {View} view @returns {Tab} */
const tabOf = (view) => ({
  view,
  link: link(view.id, {}, view.title),
  root: el("section", { id: `view-${view.id}`, class: "view", "aria-label": view.title, tabindex: -1 }),
});

/** @param {Tab} tab @param {HTMLElement[]} content in place of its view */
function clear(tab, ...content) {
  release(tab.root);
  fill(tab.root, ...content);
  tab.drawnFrom = tab.update = undefined;
}

/** @param {Tab} tab */
function drawView({ view, root }) {
  const obstacle = view.obstacle?.();
  return obstacle ? root.append(heading(view.title), card("Nothing to show", el("p", {}, obstacle))) : view.draw(root);
}

/** While an answer is pending, a view that is drawn stays in sight and in use. @param {Tab} tab @param {import("page/source.js").Supply} supply */
function renew(tab, { pending, instead }) {
  for (const stale of tabs.filter(({ drawnFrom }) => drawnFrom && drawnFrom !== report)) clear(stale);
  if (instead || (pending && !tab.drawnFrom)) return clear(tab, instead ?? note("Working…"));
  if (tab.drawnFrom) return;
  clear(tab);
  tab.drawnFrom = report;
  fill(required("#calendar"), `Durations are working time: ${report?.calendar}`).hidden = !report?.calendar;
  tab.update = drawView(tab);
}

/** @param {HTMLElement} root @param {Arrival} arrival */
function scrollOnArrival(root, { scroll }) {
  const anchor = scroll === undefined && root.querySelector(`[data-anchor="${CSS.escape(state.text("at") ?? "")}"]`);
  if (anchor) anchor.scrollIntoView();
  else scrollTo(0, scroll ?? 0);
}

/** @param {boolean} justArrived by a link or through the history */
function showView(justArrived = false) {
  const opening = tabs.filter(({ view }) => view.opens && !(isLive && view.sections));
  const shown = tabs.find((tab) => tab.view.id === state.view()) ?? opening.find(({ view }) => view.opens === "first") ?? opening.at(-1) ?? tabs[0];
  const hadFocus = main.contains(document.activeElement);
  const supply = source.supply(shown.view);
  for (const tab of tabs) {
    tab.root.hidden = tab !== shown;
    tab.link.setAttribute("aria-current", tab === shown ? "page" : "false");
  }
  main.ariaBusy = supply.pending ? "true" : null;
  renew(shown, supply);
  for (const part of [required("header"), shown.root]) updateFollowers(part);
  // The click that starts a question does not redraw what the answer is about to replace.
  if (!(supply.pending && justArrived && shown.view.id === document.body.dataset.view)) shown.update?.();
  if (hadFocus && !shown.root.contains(document.activeElement)) shown.root.focus({ preventScroll: true });
  if (arrival && !supply.pending) scrollOnArrival(shown.root, arrival);
  if (!supply.pending) arrival = undefined;
  document.title = `${required("#log-name").textContent} · ${shown.view.title}`;
  document.body.dataset.view = shown.view.id;
}

/** @param {View[]} views */
function start(views) {
  tabs = views.map(tabOf);
  fill(required("nav"), ...tabs.map((tab) => tab.link));
  fill(main, ...tabs.map((tab) => tab.root));
  watch((next) => {
    arrival = next ?? arrival;
    showView(next !== undefined);
  });
}

/** An address that is pasted over this one may bring what was missing. @param {Error} error */
function giveUp(error) {
  fill(main, el("div", { class: "view" }, card("The page has no data", el("p", { role: "alert" }, error.message))));
  addEventListener("hashchange", () => location.reload());
}

source.open(modules.map((module) => module.view), showView).then(start, giveUp);
