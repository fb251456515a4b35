// The deviations on a BPMN file's own drawing, and what the Model view says of a model's quality.
import assert from "node:assert/strict";
import { existsSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { REAL_LOGS, file, logOf, mine, openReport, readJson, run, timedLog, times } from "./harness.mjs";
import { chartOf, click, detailsOf, factsOf, graphOf, nodeOf, numberIn, press, saved, tableOf } from "./reading.mjs";

const MARKUP = "</script><img src=x onerror=alert(1)>";
const SAMPLES = join(REAL_LOGS, "../samples/bpmn");

/** From right to left and uphill, as no layout of ours would place it. */
const BOXES = { pool: [0, 0, 900, 500], start: [820, 400, 36, 36], a: [600, 300, 100, 80], b: [350, 180, 100, 80], c: [100, 60, 100, 80], theirs: [100, 600, 100, 80] };

function diagram({ withStart = true, withDrawing = true } = {}) {
  const flows = [...(withStart ? [["start", "a"]] : []), ["a", "b"], ["b", "c"]];
  const shape = ([id, [x, y, width, height]]) => `<BPMNShape bpmnElement="${id}"><Bounds x="${x}" y="${y}" width="${width}" height="${height}"/></BPMNShape>`;
  const line = (ends) => `<BPMNEdge bpmnElement="${ends.join("")}">${ends.map((id) => `<waypoint x="${BOXES[id][0]}" y="${BOXES[id][1]}"/>`).join("")}</BPMNEdge>`;
  return file("orders.bpmn", `<definitions>
    <collaboration><participant id="pool" name="Sales" processRef="ours"/></collaboration>
    <process id="ours">
      ${withStart ? '<startEvent id="start" name="Order in"/>' : ""}<task id="a" name="a"/><userTask id="b" name="b"/>
      <task id="c" name="${MARKUP.replaceAll("<", "&lt;")}"/>
      ${flows.map(([source, target]) => `<sequenceFlow id="${source}${target}" sourceRef="${source}" targetRef="${target}"/>`).join("")}
    </process>
    <process id="other"><task id="theirs" name="Theirs"/></process>
    ${withDrawing ? `<BPMNDiagram><BPMNPlane>${Object.entries(BOXES).map(shape).join("")}${flows.map(line).join("")}</BPMNPlane></BPMNDiagram>` : ""}
  </definitions>`);
}

const LOG = [["a", "b", MARKUP], ...times(2, ["a", MARKUP]), ["x", "a", "b", "y", MARKUP]];
const checked = (t, model) => openReport(t, run("check", logOf(LOG), "--model", model, "--process", "Sales"), { viewport: { width: 1440, height: 1400 } });

test("deviations are drawn where the file puts its shapes", async (t) => {
  const page = await checked(t, diagram());
  await press(page, "Fit");
  const graph = await graphOf(page);
  const [a, b, c] = ["a", "b", MARKUP].map((name) => nodeOf(graph, name));
  const scale = a.width / 100;
  for (const [node, id] of [[b, "b"], [c, "c"], [nodeOf(graph, "Theirs"), "theirs"]]) {
    assert.ok(Math.abs(node.x - a.x - scale * (BOXES[id][0] - BOXES.a[0])) < 1, id);
    assert.ok(Math.abs(node.y - a.y - scale * (BOXES[id][1] - BOXES.a[1])) < 1, id);
  }
  assert.deepEqual([a.figure, b.figure, nodeOf(graph, "y").figure], [undefined, "2 skipped", "1 inserted"]);
  assert.deepEqual(graph.edges.map((edge) => `${edge.source} ${edge.target}`).sort(), ["Order in a", "Order in x", "a b", `b ${MARKUP}`, "b y"]);
  const solid = graph.nodes.filter((node) => node.name !== "Sales");
  assert.ok(solid.every((p) => solid.every((q) => p === q || 2 * Math.abs(p.x - q.x) > p.width + q.width || 2 * Math.abs(p.y - q.y) > p.height + q.height)));

  await click(page, b);
  assert.deepEqual(await factsOf(page, ".details"), { "Done as modelled": "2", Skipped: "2", Inserted: "0" });
  await click(page, nodeOf(await graphOf(page), "Theirs"));
  assert.match(await detailsOf(page), /no activity of the process that was checked/);
  assert.match(String(await saved(page, "Save as SVG")), />Sales<.*>2 skipped</s);
});

test("what is inserted at the start is shown also without a start event", async (t) => {
  assert.equal(nodeOf(await graphOf(await checked(t, diagram({ withStart: false }))), "x").figure, "1 inserted");
});

test("a file without a drawing gets a layout of ours", async (t) => {
  const graph = await graphOf(await checked(t, diagram({ withDrawing: false })));
  assert.equal(nodeOf(graph, "b").figure, "2 skipped");
  assert.ok(nodeOf(graph, "Start") && !nodeOf(graph, "Theirs"));
});

test("other editors' files are drawn with their four tasks and all their flows", { skip: !existsSync(SAMPLES) }, async (t) => {
  const log = logOf([["Task 1", "Task 2"], ["Task 3"]]);
  for (const name of readdirSync(SAMPLES).filter((other) => other.startsWith("A.2.0-"))) {
    const xml = readFileSync(join(SAMPLES, name), "latin1");
    if (!xml.includes("BPMNShape")) continue;
    const graph = await graphOf(await openReport(t, run("check", log, "--model", join(SAMPLES, name))));
    assert.equal(graph.nodes.filter((node) => /^Task \d$/.test(node.name)).length, 4, name);
    assert.equal(nodeOf(graph, "Task 1").figure, "1 skipped", name);
    assert.equal(graph.edges.length, xml.match(/<(\w+:)?sequenceFlow\s/g).length, name);
  }
});

test("the Model view has the summary's figures, what is left out, and what was tried", async (t) => {
  const log = logOf([...times(30, "ab"), ...times(30, "cd"), ...times(5, "abab"), "bdcd", "ddcd", "bcxbc"]);
  const fixed = mine(log, "--miner", "inductive");
  const page = await openReport(t, fixed, { view: "model" });
  const [shown, said] = [await factsOf(page, ".status"), readJson(fixed, "summary.json").models.inductive];
  assert.ok(Math.abs(numberIn(shown.Fitness) - 100 * said.fitness) < 0.06 && Math.abs(numberIn(shown.Precision) - 100 * said.precision) < 0.06);
  assert.deepEqual([shown.Noise, shown.Activities], ["0.2", "4 of 5"]);
  assert.match(await detailsOf(page), /left out\s+x\s+1 event/);

  const tried = mine(log, "--miner", "inductive", "--noise", "auto");
  const text = await detailsOf(await openReport(t, tried, { view: "model" }));
  assert.equal(text.match(/%, /g).length, 7);
  assert.ok(text.includes(`${readJson(tried, "summary.json").models.inductive.noise} (chosen)`));
});

test("fitness is shown by group and by period", async (t) => {
  const fitting = (day) => ["a", "b", MARKUP].map((name, i) => [name, 1440 * day + i, "North"]);
  const log = timedLog("log.csv", [fitting(0), fitting(2), [["a", 2880, MARKUP], [MARKUP, 2881, MARKUP]]], ["region"]);
  const page = await openReport(t, run("check", log, "--model", diagram(), "--process", "Sales", "--by", "region", "--period", "day"));
  assert.deepEqual((await tableOf(page, "Fitness by region")).map(Object.values), [[MARKUP, "1", "1", "0%", "80%"], ["North", "2", "0", "100%", "100%"]]);
  assert.deepEqual((await chartOf(page, "Fitness by period"))["Fitting cases"], [100, NaN, 50]);
});
