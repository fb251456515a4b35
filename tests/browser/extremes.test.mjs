// Every view, with hostile names, in a narrow window, and with the least and the most data.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ORDERS, csvFile, logOf, mine, openReport, readCsv, readJson } from "./harness.mjs";
import {
  arrows, graphOf, namedEdges, numberIn, overlappingNodes, saved, setControl, showView, shownView, strayNodes, tableOf, viewTitles,
} from "./reading.mjs";

const ALL_VIEWS = ["Overview", "Process map", "Dependency graph", "Bottlenecks", "Rework", "Variants", "People", "Settings"];

/** Shows each view, and checks what holds for them all. */
async function visitAll(page, titles = ALL_VIEWS) {
  assert.deepEqual(await viewTitles(page), titles);
  for (const title of titles) {
    await showView(page, title);
    const found = await shownView(page).evaluate((view) => {
      const isBlank = (canvas) => canvas.toDataURL() === Object.assign(document.createElement("canvas"), { width: canvas.width, height: canvas.height }).toDataURL();
      return {
        hasHeading: view.querySelector("h2") !== null,
        blankPictures: [...view.querySelectorAll(".chart, .surface")].filter((frame) => [...frame.querySelectorAll("canvas")].every(isBlank)).length,
        brokenFigure: view.innerText.match(/NaN|undefined|Infinity|\[object/)?.[0],
        foreignElements: document.querySelectorAll("img, iframe, marquee").length,
        overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
      };
    });
    assert.deepEqual({ title, ...found }, { title, hasHeading: true, blankPictures: 0, brokenFigure: undefined, foreignElements: 0, overflow: 0 });
  }
}

test("every view draws in a narrow window, and the map's names can be read", async (t) => {
  const page = await openReport(t, mine(ORDERS), { viewport: { width: 360, height: 700 } });
  const { zoom, nodes } = await graphOf(page);
  assert.ok(zoom >= 0.6 && nodes.find((node) => node.name === "Start").inSight);
  await visitAll(page);
});

test("hostile names stay text", async (t) => {
  const names = [
    "</script><img src=x onerror=alert(1)>", "<!--<script>", "]]><marquee>&amp;", 'say "hi"\\', "@casemill-data@", "$& ${alert(1)}",
    "__proto__", "constructor", "Start", "End", "a\u2028b\u0001c", "Prüfung 検査 🙂", "node[id='0'], #x", "W".repeat(200),
  ];
  const page = await openReport(t, mine(logOf([names, names.slice(3)], { name: "<img src=x onerror=alert(2)>.csv" })));
  assert.equal(await page.locator("h1").textContent(), "<img src=x onerror=alert(2)>.csv");
  assert.deepEqual((await graphOf(page)).nodes.map((node) => node.name).sort(), [...names, "Start", "End"].sort());
  const foreign = await page.evaluate(
    (text) => new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("parsererror, script, img, marquee").length,
    String(await saved(page, "Save as SVG")));
  assert.equal(foreign, 0);
  await visitAll(page);
  await showView(page, "People");
  assert.deepEqual((await tableOf(page, "Resources")).map((row) => row.Resource).sort(), [...names].sort());
});

test("a single event, and a log with no times and no resources, have every view", async (t) => {
  await visitAll(await openReport(t, mine(logOf(["a"]))));
  const bare = mine(csvFile("log.csv", [["case", "activity"], [1, "a"], [1, "b"]]), "--no-time");
  await visitAll(await openReport(t, bare));
});

/** Seeded walks that mostly go a little forward, and sometimes anywhere. */
function tangledLog(cases, activities, resources) {
  let state = 1;
  const below = (bound) => (state = (state * 48271) % 2147483647) % bound;
  const traces = Array.from({ length: cases }, () => {
    let at = below(3);
    return Array.from({ length: 2 + below(20) }, () => `Activity ${(at = (at + (below(4) ? 1 + below(3) : below(activities))) % activities)}`);
  });
  return logOf(traces, { resourceOf: () => `User ${below(resources)}` });
}

test("120 activities and 2,000 resources make a small page that opens on a readable map", async (t) => {
  const out = mine(tangledLog(5000, 120, 2000));
  const { activities, resources } = readJson(out, "summary.json");
  assert.deepEqual([activities, resources], [120, 2000]);
  assert.ok(statSync(join(out, "report.html")).size < 12e6);
  const page = await openReport(t, out);
  const graph = await graphOf(page);
  assert.ok(graph.zoom >= 0.6);
  assert.deepEqual([graph.nodes.length, strayNodes(graph), overlappingNodes(graph)], [22, [], []]);
  await setControl(page, "Activities", "max");
  assert.deepEqual(strayNodes(await graphOf(page)), []);

  await showView(page, "Dependency graph");
  assert.ok((await graphOf(page)).edges.length <= 50);
  await showView(page, "People");
  await setControl(page, "Show", "All arrows");
  assert.deepEqual(arrows((await graphOf(page)).edges), arrows(namedEdges(readJson(out, "models/handover.json"))));
});

test("a page that cannot hold everything says what it left out, and ranks bottlenecks over the whole log", async (t) => {
  const out = mine(tangledLog(4000, 3000, 6000));
  const { activities, resources, variants } = readJson(out, "summary.json");
  const page = await openReport(t, out);
  assert.deepEqual(strayNodes(await graphOf(page)), []);
  const assertAccounts = async (title, total) => {
    await showView(page, title);
    const text = await shownView(page).innerText();
    assert.equal(numberIn(text.match(/ of ([\d,]+) rows/)[1]) + numberIn(text.match(/leaves out ([\d,]+)/)[1]), total);
  };
  await assertAccounts("Overview", activities);
  await assertAccounts("People", resources);
  await assertAccounts("Variants", variants);
  await showView(page, "Bottlenecks");
  const slowest = readCsv(out, "tables/dfg.csv").sort((a, b) => b.total_s - a.total_s).slice(0, 25);
  assert.deepEqual((await tableOf(page, "Steps by waiting time")).map((row) => row.Step), slowest.map((step) => `${step.source} → ${step.target}`));
});

test("a map that Cytoscape shrank while it was hidden has its size back as soon as it is shown", async (t) => {
  const page = await openReport(t, mine(ORDERS));
  const widths = await page.locator(".surface").evaluate(async (surface) => {
    const [view, canvas] = [surface.closest(".view"), surface.querySelector("canvas")];
    const frames = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const before = canvas.width;
    window.setTimeout = () => 0; // so that Cytoscape cannot catch up by itself
    view.hidden = true;
    await frames();
    surface._cyreg.cy.resize();
    view.hidden = false;
    await frames();
    return { before, after: canvas.width, isExact: canvas.clientWidth === surface.clientWidth && canvas.clientHeight === surface.clientHeight };
  });
  assert.deepEqual(widths, { before: widths.before, after: widths.before, isExact: true });
});
