// Where the page gets its data. In report.html that is the JSON which src/report/*.c wrote into it; live/source.js is the other.
import { fill, required } from "page/dom.js";
import { counted } from "page/format.js";
import { showHeader } from "page/header.js";
import { adopt, logName, report } from "page/report.js";
import { link } from "page/state.js";

/** @import {View} from "page/main.js" */

/**
 * @typedef {{pending?: boolean, instead?: HTMLElement}} Supply with neither, `report` has what the view needs
 *
 * @typedef {object} Source
 * @property {(views: View[], refresh: () => void) => Promise<View[]>} open gives the views that it can serve, and
 *   later calls `refresh` when something has come
 * @property {(view: View) => Supply} supply is called before the view is shown, and after each change of the state
 */

/** @param {View} view */
const isOffered = ({ sections, compares, live }) =>
  !live && (!sections || sections.some((key) => key in report.sections)) && (compares || !report.sections.changes);

/** @type {Source} */
export const embeddedSource = {
  async open(views) {
    adopt(JSON.parse(required("#report-data").textContent ?? ""));
    const compares = "changes" in report.sections;
    showHeader(logName(), compares ? [] : [counted(report.cases, "case"), counted(report.events, "event")]);
    fill(required("#filtered"), link("overview", { at: "rows" }, "Filtered")).hidden = compares || !report.removals.rows.some((removal) => removal.events > 0);
    return views.filter(isOffered);
  },
  supply: () => ({}),
};
