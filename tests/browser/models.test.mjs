import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ORDERS, logOf, mine, openReport, readCsv, readJson, require, run, watchedPage } from "./harness.mjs";
import { click, factsOf, graphOf, numberIn, setControl, shownView, tableOf } from "./reading.mjs";

const MINERS = ["--miner", "inductive", "--miner", "heuristics"];
const MARKUP = "</script><img src=x onerror=alert(1)>";

const namesIn = (graph) => graph.nodes.map((node) => node.name).sort();

test("bpmn-js opens the BPMN files without a warning, and draws all that they hold", async (t) => {
  const page = await watchedPage(t, { url: "about:blank" });
  await page.addScriptTag({ path: require.resolve("bpmn-js/dist/bpmn-viewer.production.min.js") });
  for (const log of [ORDERS, logOf([["a", MARKUP, "c"], ["a", "c", MARKUP], ["R&D", "R&D"]])]) {
    const out = mine(log, ...MINERS, "--noise", 0);
    for (const miner of ["inductive", "heuristics"]) {
      const xml = readFileSync(join(out, `models/${miner}.bpmn`), "utf8");
      const { warnings, drawn } = await page.evaluate(async (text) => {
        const viewer = new globalThis.BpmnJS({ container: document.body });
        const result = await viewer.importXML(text);
        const elements = viewer.get("elementRegistry").getAll().map(({ type, businessObject }) => ({ type, name: businessObject.name }));
        viewer.destroy();
        return { warnings: result.warnings.map((warning) => warning.message), drawn: elements };
      }, xml);
      const ofType = (type) => drawn.filter((element) => element.type === `bpmn:${type}`);
      assert.deepEqual(warnings, []);
      assert.deepEqual(ofType("Task").map((task) => task.name).sort(), readCsv(out, "tables/activities.csv").map((row) => row.activity));
      assert.equal(ofType("SequenceFlow").length, xml.match(/<sequenceFlow /g).length);
    }
  }
});

test("the Model view draws each miner's gateways", async (t) => {
  const page = await openReport(t, mine(logOf(["abcd", "acbd", ["a", MARKUP, "d"]]), ...MINERS), { view: "model" });
  for (const miner of ["Inductive Miner", "Heuristics Miner"]) {
    await setControl(page, "Miner", miner);
    assert.deepEqual(namesIn(await graphOf(page)), ["+", "+", MARKUP, "End", "Start", "a", "b", "c", "d", "×", "×"]);
  }
  await click(page, (await graphOf(page)).nodes.find((node) => node.name === "b"));
  assert.equal(numberIn((await factsOf(page, ".details")).Events), 2);
});

test("a model too large to draw says so", async (t) => {
  const page = await openReport(t, mine(logOf([Array.from({ length: 700 }, (_, i) => `step ${i}`)]), ...MINERS), { view: "model" });
  assert.match(await shownView(page).textContent(), /With 701 flows, this model is too large/);
});

test("the report of check opens on the deviations", async (t) => {
  const model = join(mine(logOf(["abc"]), ...MINERS), "models/inductive.pnml");
  const out = run("check", logOf(["abc", "ac", "ac", ["a", "b", MARKUP, "c"]]), "--model", model);
  const page = await openReport(t, out);
  const figures = await factsOf(page, ".tiles");
  assert.equal(figures["Fitting cases"], "25%");
  assert.ok(Math.abs(numberIn(figures["Alignment fitness"]) - 100 * readJson(out, "conformance.json").alignment_fitness) < 0.06);
  assert.deepEqual((await tableOf(page, "Deviations")).map(Object.values), [["b", "2", "0", "2"], [MARKUP, "0", "1", "0"]]);
  assert.deepEqual((await tableOf(page, "Deviating variants")).map((row) => [row.Cases, row.Alignment]), [["2", "askipped bc"], ["1", `abinserted ${MARKUP.slice(0, 33)}…c`]]);
  await click(page, (await graphOf(page)).nodes.find((node) => node.name === "b"));
  assert.deepEqual(await factsOf(page, ".details"), { "Done as modelled": "2", Skipped: "2", Inserted: "0" });
});

test("the People view lists the strongest pairs of each network", async (t) => {
  const out = mine(ORDERS, "--network", "together", "--network", "subcontracting", "--network", "similar");
  const page = await openReport(t, out, { view: "people" });
  for (const [name, table, joint] of [
    ["Working together", "working-together", " and "], ["Subcontracting", "subcontracting", " → "], ["Similar activities", "similar-activities", " and "],
  ]) {
    await setControl(page, "Network", name);
    const strongest = readCsv(out, `tables/${table}.csv`).map(Object.values).filter((row) => row[3] > 0).sort((a, b) => b[3] - a[3]).slice(0, 10);
    assert.ok(strongest.length > 0);
    assert.deepEqual((await tableOf(page, name)).map((row) => row.Resources), strongest.map(([source, target]) => source + joint + target));
  }
});
