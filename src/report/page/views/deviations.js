// The deviations on the model. An activity shows how often it was skipped. What was inserted is a box of its own,
// beside the activity after which it came. So "skipped" and "inserted" mean what they do in the table.
import { BLUE, ORANGE, mix } from "page/colours.js";
import { action } from "page/controls.js";
import { el, facts, note, tally } from "page/dom.js";
import { count, percent, shortCount } from "page/format.js";
import { LEGEND, graphOf, meaningOf, tasksOf, titleOf, tooLarge } from "page/graph/diagram.js";
import { graphOfDrawing, layoutOf } from "page/graph/drawing.js";
import { byId } from "page/graph/pointer.js";
import { findableActivities } from "page/graph/process.js";
import { Stage } from "page/graph/stage.js";
import { descending, maxOf, sumOf } from "page/lists.js";
import { busiestActivities } from "page/report.js";
import { change } from "page/state.js";

/** @import {Graph} from "page/graph/scene.js" */
/** @import {Conformance, Insertion} from "page/views/conformance.js" */

const DRAWN_INSERTIONS = 12;
const LISTED_INSERTIONS = 8;

/** An element's index, the id of an insertion, or this and the name of an activity that has neither. */
const POINTER = byId("element");
const LACKING = "lacking:";

/** @param {Insertion} insertion */
const idOf = ({ after, name }) => `after:${after}:${name}`;

/** @param {Conformance} result */
const insertionsOf = (result) => descending(result.insertions, (insertion) => insertion.count);

/** The most frequent, the most frequent at the start, and the one that is chosen. @param {Conformance} result @param {string | undefined} chosen */
function drawnInsertions(result, chosen) {
  const all = insertionsOf(result);
  const atStart = all.find(({ after }) => result.diagram.elements[after].kind === "start");
  return all.filter((insertion, rank) => rank < DRAWN_INSERTIONS || insertion === atStart || idOf(insertion) === chosen);
}

/** @param {Conformance} result @param {Insertion[]} insertions @returns {Graph} */
function deviationGraph({ diagram, drawing, uses }, insertions) {
  const most = Math.max(maxOf(uses, (use) => use.skipped), maxOf(insertions, (insertion) => insertion.count));
  /** @param {string} colour @param {number} times */
  const shade = (colour, times) => mix("#ffffff", colour, 0.2 + (0.8 * times) / most);
  /** @param {number} index */
  function markOf(index) {
    const { skipped } = uses[index];
    return skipped ? { figure: `${shortCount(skipped)} skipped`, fill: shade(BLUE, skipped) } : {};
  }
  const { nodes, edges } = drawing ? graphOfDrawing(drawing, markOf) : graphOf(diagram, (_, index) => markOf(index));
  for (const insertion of insertions) {
    const id = idOf(insertion);
    nodes.push({ id, shape: "box", name: insertion.name, figure: `${shortCount(insertion.count)} inserted`, fill: shade(ORANGE, insertion.count), aside: true });
    edges.push({ id: `to ${id}`, source: String(insertion.after), target: id, colour: ORANGE, dashed: true });
  }
  return { nodes, edges };
}

/** @param {string} title @param {Insertion[]} insertions @param {(insertion: Insertion) => string} nameOf */
function insertionList(title, insertions, nameOf) {
  const listed = insertions.slice(0, LISTED_INSERTIONS);
  if (!listed.length) return [];
  return [
    el("h4", {}, title),
    tally(listed.map((insertion) => [action(nameOf(insertion), () => change(POINTER.patch(idOf(insertion)))), count(insertion.count)])),
    insertions.length > listed.length && note(`and ${count(insertions.length - listed.length)} more`),
  ];
}

/** @param {Conformance} result @param {string} name */
const timesInserted = (result, name) => count(result.activities.rows.find((row) => row.name === name)?.inserted ?? 0);

/** @param {Conformance} result @param {string} name */
const placesOf = (result, name) =>
  insertionList("It is inserted after", insertionsOf(result).filter((other) => other.name === name), ({ after }) => titleOf(result.diagram.elements[after]));

/** @param {Conformance} result @param {number} index */
function elementDetails(result, index) {
  const [element, use] = [result.diagram.elements[index], result.uses[index]];
  const isTask = element.kind === "task";
  return [
    el("h3", {}, titleOf(element)),
    meaningOf(element),
    isTask && facts(["Done as modelled", count(use.matched)], ["Skipped", count(use.skipped)], ["Inserted", timesInserted(result, element.name)]),
    ...insertionList(isTask ? "What is inserted after it" : "What is inserted at the start", insertionsOf(result).filter(({ after }) => after === index), ({ name }) => name),
    ...(isTask ? placesOf(result, element.name) : []),
  ];
}

/** @param {Conformance} result @param {string} id */
function detailsOf(result, id = "none") {
  if (result.diagram.elements[Number(id)]) return elementDetails(result, Number(id));
  const insertion = result.insertions.find((other) => idOf(other) === id.replace(/^to /, ""));
  const name = insertion?.name ?? (id.startsWith(LACKING) && id.slice(LACKING.length));
  if (!name) return [note("Click an activity for its figures.")];
  return [
    el("h3", {}, name),
    !tasksOf(result.diagram).some((task) => task.name === name) && note("The model lacks this activity, so its events in aligned cases count as inserted."),
    facts(insertion ? ["Inserted here", count(insertion.count)] : false, ["Inserted in all", timesInserted(result, name)]),
    ...placesOf(result, name),
  ];
}

/** Each name once: as the model has it, else where it is most often inserted. @param {Conformance} result */
function findable(result) {
  const candidates = [
    ...tasksOf(result.diagram),
    ...insertionsOf(result).map((insertion) => ({ id: idOf(insertion), name: insertion.name })),
    ...busiestActivities.map(({ name }) => ({ id: LACKING + name, name })),
  ];
  const first = new Map(candidates.toReversed().map((item) => [item.name, item]));
  return { ...findableActivities(), items: candidates.filter((item) => first.get(item.name) === item) };
}

/** @param {HTMLElement} root @param {Conformance} result @returns {import("page/main.js").Update} */
export function drawDeviations(root, result) {
  const stage = new Stage({ title: "Where cases deviate", pointer: POINTER, findable: () => findable(result) });
  root.append(stage.element);
  return () => {
    if (!result.diagram.elements.length) return stage.showNone(tooLarge(result.diagram, "The tables below have its deviations."));
    const insertions = drawnInsertions(result, POINTER.read());
    const [drawn, all] = [sumOf(insertions, (insertion) => insertion.count), sumOf(result.uses, (use) => use.inserted)];
    stage.show({
      graph: deviationGraph(result, insertions),
      layout: result.drawing && layoutOf(result.drawing),
      subject: `Deviations from ${result.model}`,
      legend: [
        "Blue is an activity of the model that cases skip. Orange is one that they insert, after the activity from which the dashed arrow comes. Darker is more.",
        drawn < all && `The most frequent insertions are drawn: ${percent(drawn, all)} of all ${count(all)}.`,
        LEGEND,
        Boolean(result.drawing?.shapes.some((shape) => !shape.checked && /task$/i.test(shape.tag))) && "Grey tasks belong to other processes, and were not checked.",
      ],
      details: detailsOf(result, POINTER.read()),
    });
  };
}
