// The models of --miner.
import { FREQUENCY } from "page/colours.js";
import { choice } from "page/controls.js";
import { el, facts, note } from "page/dom.js";
import { count, shortCount } from "page/format.js";
import { LEGEND, graphOf, meaningOf, tasksOf, titleOf, tooLarge } from "page/graph/diagram.js";
import { byId } from "page/graph/pointer.js";
import { findableActivities, nodeFacts } from "page/graph/process.js";
import { Stage } from "page/graph/stage.js";
import { busiestActivities, derived, report, sizeOf } from "page/report.js";

/** @import {Diagram, Element} from "page/graph/diagram.js" */

const MINERS = [
  { key: "inductive", name: "Inductive Miner", remark: "Every case that starts this model can finish it." },
  { key: "heuristics", name: "Heuristics Miner", remark: "Each activity's ways in and out are those that the log shows. Not every way through need lead to the end." },
];

/** An element's index, or this and the name of an activity that the model lacks. */
const POINTER = byId("element");
const LACKING = "lacking:";

const activityNamed = derived(() => new Map(busiestActivities.map((activity) => [activity.name, activity])));

/** @param {Element} element */
function markOf({ name }) {
  const activity = activityNamed().get(name);
  return activity ? { figure: shortCount(activity.events), fill: FREQUENCY.node(activity.events / busiestActivities[0].events) } : {};
}

/** The model's activities, and the log's others. @param {Diagram} diagram */
function findable(diagram) {
  const tasks = tasksOf(diagram);
  const modelled = new Set(tasks.map((task) => task.name));
  const lacking = busiestActivities.filter(({ name }) => !modelled.has(name)).map(({ name }) => ({ id: LACKING + name, name }));
  return { ...findableActivities(), items: [...tasks, ...lacking] };
}

/** @param {Diagram} diagram @param {string} id */
function detailsOf(diagram, id = "none") {
  const lacking = id.startsWith(LACKING) && activityNamed().get(id.slice(LACKING.length));
  if (lacking) {
    return [el("h3", {}, lacking.name), note("The log has this activity, but the miner left it out of the model. A lower --noise keeps more."), nodeFacts(lacking)];
  }
  const element = diagram.elements[Number(id)];
  if (!element) return [note("Click an activity for its figures.")];
  const activity = activityNamed().get(element.name);
  return [el("h3", {}, titleOf(element)), meaningOf(element), activity && nodeFacts(activity)];
}

/** @param {HTMLElement} root */
function draw(root) {
  const miners = MINERS.filter(({ key }) => key in report.sections);
  const miner = choice("Miner", "miner", miners, miners[0], POINTER.patch(undefined));
  /** @returns {Diagram} */
  const diagramOf = () => report.sections[miner.value().key];
  const stage = new Stage({ title: "Process model", pointer: POINTER, findable: () => findable(diagramOf()), controls: [miner.element] });
  root.append(stage.element);

  return () => {
    const [{ key, name, remark }, diagram] = [miner.value(), diagramOf()];
    const advice = `A higher --noise gives a simpler model. models/${key}.bpmn and .pnml open in other tools.`;
    if (!diagram.elements.length) return stage.showNone(tooLarge(diagram, advice), [note(remark)]);
    stage.show({
      graph: graphOf(diagram, markOf),
      subject: name,
      legend: [`${LEGEND} Activities show their events in the whole log.`],
      status: [facts(["Activities", `${count(tasksOf(diagram).length)} of ${count(sizeOf(report.activities))}`]), note(remark), note(advice)],
      details: detailsOf(diagram, POINTER.read()),
    });
  };
}

/** @type {import("page/main.js").View} */
export const view = { id: "model", title: "Model", sections: MINERS.map((miner) => miner.key), draw };
