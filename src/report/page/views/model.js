// The models of --miner.
import { FREQUENCY } from "page/colours.js";
import { choice } from "page/controls.js";
import { el, facts, note, tally } from "page/dom.js";
import { count, counted, percent, shortCount } from "page/format.js";
import { LEGEND, graphOf, meaningOf, tasksOf, titleOf, tooLarge } from "page/graph/diagram.js";
import { byId } from "page/graph/pointer.js";
import { findableActivities, nodeFacts } from "page/graph/process.js";
import { Stage } from "page/graph/stage.js";
import { busiestActivities, derived, report, sizeOf } from "page/report.js";

/** @import {Diagram, Element} from "page/graph/diagram.js" */

/**
 * @typedef {{noise: number, fitness: number | null, precision: number | null}} Trial null beyond the search's bound
 * @typedef {Diagram & {quality: Trial & {left_out: string[], tried?: Trial[]}}} Model
 */

const NAMED_ACTIVITIES = 8;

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

/** @param {number | null} value */
const measure = (value) => (value === null ? "unknown" : percent(value));

/** @param {string[]} names */
function leftOut(names) {
  if (!names.length) return [];
  return [
    el("h4", {}, "Activities left out"),
    tally(names.slice(0, NAMED_ACTIVITIES).map((name) => [name, activityNamed().has(name) ? counted(activityNamed().get(name)?.events ?? 0, "event") : ""])),
    names.length > NAMED_ACTIVITIES && note(`summary.json names ${count(names.length - NAMED_ACTIVITIES)} more.`),
  ];
}

/** @param {Model["quality"]} quality */
function qualityOf({ noise, fitness, precision, left_out: names }) {
  const activities = sizeOf(report.activities);
  return [
    facts(["Fitness", measure(fitness)], ["Precision", measure(precision)], ["Noise", String(noise)], ["Activities", `${count(activities - names.length)} of ${count(activities)}`]),
    note("Fitness is how much of what cases do the model allows. Precision is how much of what it allows they do."),
    (fitness === null || precision === null) && note("An unknown figure took too long to find; casemill check searches further."),
  ];
}

/** @param {Model["quality"]} quality */
function trialsOf({ noise, tried }) {
  if (!tried) return [];
  return [
    el("h4", {}, "Fitness and precision at each noise"),
    tally(tried.map((trial) => [`${trial.noise}${trial.noise === noise ? " (chosen)" : ""}`, `${measure(trial.fitness)}, ${measure(trial.precision)}`])),
  ];
}

/** They make way for the details of what is chosen. @param {Model["quality"]} quality */
const listsOf = (quality) => [...leftOut(quality.left_out), ...trialsOf(quality)];

/** @param {HTMLElement} root */
function draw(root) {
  const miners = MINERS.filter(({ key }) => key in report.sections);
  const miner = choice("Miner", "miner", miners, miners[0], POINTER.patch(undefined));
  /** @returns {Model} */
  const diagramOf = () => report.sections[miner.value().key];
  const stage = new Stage({ title: "Process model", pointer: POINTER, findable: () => findable(diagramOf()), controls: [miner.element] });
  root.append(stage.element);

  return () => {
    const [{ key, name, remark }, diagram] = [miner.value(), diagramOf()];
    const advice = `A higher --noise gives a simpler model. models/${key}.bpmn and .pnml open in other tools.`;
    if (!diagram.elements.length) return stage.showNone(tooLarge(diagram, advice), [...qualityOf(diagram.quality), note(remark), ...listsOf(diagram.quality)]);
    stage.show({
      graph: graphOf(diagram, markOf),
      subject: name,
      legend: [`${LEGEND} Activities show their events in the whole log.`],
      status: [...qualityOf(diagram.quality), note(remark), note(advice)],
      details: [...detailsOf(diagram, POINTER.read()), ...(POINTER.read() === undefined ? listsOf(diagram.quality) : [])],
    });
  };
}

/** @type {import("page/live/questions.js").Asks} */
const asks = {
  entries: [{ option: "miner", labels: ["Discover with"], first: "inductive" }, { option: "noise", labels: ["Noise, or auto"], example: "0.2", optional: true }],
  tables: () => [],
  prompt: "Which model do these cases follow? Choose a miner above. More noise leaves out more of what is rare.",
};

/** @type {import("page/main.js").View} */
export const view = { id: "model", title: "Model", sections: MINERS.map((miner) => miner.key), asks, draw };
