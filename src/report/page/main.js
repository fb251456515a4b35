// Lists the views, and shows the one that the address names: #map, or #map?variant=3.
import { el, required } from "page/dom.js";
import { counted } from "page/format.js";
import { logName, report } from "page/report.js";

/**
 * @typedef {object} View what a file in views/ exports as `view`
 * @property {string} id
 * @property {string} title
 * @property {string} [section] the view is offered only if `report.sections` has this key
 * @property {boolean} [offered] false leaves it out for another reason
 * @property {boolean} [compares] a page that compares two logs offers only views that have this
 * @property {boolean} [opens] the page opens on the last offered view that has this
 * @property {(root: HTMLElement) => Enter | void} draw fills `root`, once, when the view is first shown
 *
 * @typedef {(parameters: URLSearchParams) => void} Enter called whenever the view is shown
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

const tabs = modules
  .map((module) => module.view)
  .filter((view) => view.offered !== false && (!view.section || view.section in report.sections))
  .filter((view) => view.compares || !report.sections.changes)
  .map((view) => ({
    view,
    link: el("a", { href: `#${view.id}` }, view.title),
    root: el("section", { id: `view-${view.id}`, class: "view", "aria-label": view.title, tabindex: -1 }),
    enter: /** @type {Enter | void} */ (undefined),
  }));
const opening = tabs.findLast((tab) => tab.view.opens) ?? tabs[0];

function showView() {
  const [id, query] = location.hash.slice(1).split("?");
  const shown = tabs.find((tab) => tab.view.id === id) ?? opening;
  const hadFocus = required("main").contains(document.activeElement);
  for (const tab of tabs) {
    tab.root.hidden = tab !== shown;
    tab.link.setAttribute("aria-current", tab === shown ? "page" : "false");
  }
  if (!shown.root.hasChildNodes()) shown.enter = shown.view.draw(shown.root);
  shown.enter?.(new URLSearchParams(query));
  if (hadFocus) shown.root.focus();
  document.title = `${logName} · ${shown.view.title}`;
  document.body.dataset.view = shown.view.id;
}

required("#log-name").textContent = logName;
if (!report.sections.changes) required("#log-size").append(el("span", {}, counted(report.cases, "case")), el("span", {}, counted(report.events, "event")));
required("#filtered").hidden = !report.removals.rows.some((removal) => removal.events > 0);
required("nav").append(...tabs.map((tab) => tab.link));
required("main").replaceChildren(...tabs.map((tab) => tab.root));
addEventListener("hashchange", showView);
showView();
