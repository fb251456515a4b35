// The models of --miner.
import { FREQUENCY } from "page/colours.js";
import { choice } from "page/controls.js";
import { el, facts, fill, note } from "page/dom.js";
import { count, shortCount } from "page/format.js";
import { GraphCanvas, stage } from "page/graph/canvas.js";
import { LEGEND, graphOf, meaningOf, tasksOf, titleOf, tooLarge } from "page/graph/diagram.js";
import { nodeFacts } from "page/graph/process.js";
import { busiestActivities, report, sizeOf } from "page/report.js";

/** @import {Diagram, Element} from "page/graph/diagram.js" */

const MINERS = [
  { key: "inductive", name: "Inductive Miner", remark: "Every case that starts this model can finish it." },
  { key: "heuristics", name: "Heuristics Miner", remark: "Each activity's ways in and out are those that the log shows. Not every way through need lead to the end." },
];
const models = MINERS.filter(({ key }) => key in report.sections).map((miner) => ({ ...miner, diagram: /** @type {Diagram} */ (report.sections[miner.key]) }));
const byName = new Map(busiestActivities.map((activity) => [activity.name, activity]));

/** @param {Element} element */
function markOf({ name }) {
  const activity = byName.get(name);
  return activity ? { figure: shortCount(activity.events), fill: FREQUENCY.node(activity.events / busiestActivities[0].events) } : {};
}

/** @param {Element | undefined} element */
function detailsOf(element) {
  if (!element) return [note(`${LEGEND} Activities show their events in the whole log. Click one for its figures.`)];
  const activity = byName.get(element.name);
  return [el("h3", {}, titleOf(element)), meaningOf(element), activity && nodeFacts(activity)];
}

/** @param {HTMLElement} root */
function draw(root) {
  const status = el("div", { class: "status", role: "status" });
  const details = el("div", { class: "details", "aria-live": "polite" });
  const miner = choice("Miner", models, update);
  const canvas = new GraphCanvas({
    label: "Process model",
    onChoose: (id) => fill(details, ...detailsOf(miner.value().diagram.elements[Number(id)])),
  });

  function update() {
    const { key, remark, diagram } = miner.value();
    const tasks = (canvas.options.findable = tasksOf(diagram));
    canvas.chosen = undefined;
    canvas.show(graphOf(diagram, markOf));
    fill(status,
      tasks.length ? facts(["Activities", `${count(tasks.length)} of ${count(sizeOf(report.activities))}`]) : tooLarge(diagram),
      note(remark),
      note(`A higher --noise gives a simpler model. models/${key}.bpmn and .pnml open in other tools.`));
  }
  root.append(stage(canvas, el("h2", {}, "Process model"), miner.element, status, details));
  update();
}

/** @type {import("page/main.js").View} */
export const view = { id: "model", title: "Model", offered: models.length > 0, draw };
