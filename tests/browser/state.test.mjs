// All that is shown follows from the address.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ORDERS, mine, openReport } from "./harness.mjs";
import { arrows, click, detailsOf, find, graphOf, nodeOf, press, saved, setControl, settled, showView, shownView, tableOf } from "./reading.mjs";

const out = mine(ORDERS);

async function follow(page, link) {
  await link.click();
  await settled(page);
}

/** The text, the controls and the graph of the view. */
async function sightOf(page) {
  const { nodes, edges } = await graphOf(page);
  return {
    text: await shownView(page).locator("aside, .card").allInnerTexts(),
    controls: await shownView(page).locator("input, select").evaluateAll((controls) => controls.map((control) => control.value)),
    parts: [...nodes, ...edges].map(({ label, figure, faded, chosen, colour }) => ({ label, figure, faded, chosen, colour })),
  };
}

async function assertColleagueSeesTheSame(t, page) {
  const colleague = await openReport(t, out, { view: new URL(page.url()).hash.slice(1) });
  assert.deepEqual(await sightOf(colleague), await sightOf(page));
}

test("an address shows a colleague the same measure, sliders, choice, thresholds and order", async (t) => {
  const page = await openReport(t, out, { view: "bottlenecks" });
  await follow(page, shownView(page).getByRole("link").first());
  await setControl(page, "Paths", 1);
  await setControl(page, "Activities", 9);
  await assertColleagueSeesTheSame(t, page);

  await showView(page, "Variants");
  await follow(page, shownView(page).locator(".trace").nth(2));
  assert.match(page.url(), /measure=total.*variant=3/);
  await assertColleagueSeesTheSame(t, page);

  await showView(page, "Dependency graph");
  await setControl(page, "Least count", 20);
  await setControl(page, "Least dependency", 0.9);
  await find(page, "Ship");
  await assertColleagueSeesTheSame(t, page);

  await showView(page, "People");
  await setControl(page, "Least per case", 0.1);
  await press(page, "Resource");
  await find(page, "Finance 2");
  await assertColleagueSeesTheSame(t, page);
});

test("an address with nonsense in it opens on the plain view", async (t) => {
  const page = await openReport(t, out);
  const plain = await sightOf(page);
  await page.evaluate(() => (location.hash = "#nowhere?activities=NaN&paths=&measure=__proto__&variant=-4&activity=%E0%A4&from=x&at=%22]"));
  await settled(page);
  assert.deepEqual(await sightOf(page), plain);
});

test("a variant is lit each time that it is chosen, and the menu leaves no fade behind", async (t) => {
  const page = await openReport(t, out, { view: "variants" });
  const lit = async () => arrows((await graphOf(page)).edges.filter((edge) => !edge.faded));
  await follow(page, shownView(page).locator(".trace").first());
  const walk = await lit();
  await click(page, nodeOf(await graphOf(page), "Reject order"));
  assert.notDeepEqual(await lit(), walk);
  await showView(page, "Variants");
  await follow(page, shownView(page).locator(".trace").first());
  assert.deepEqual(await lit(), walk);
  assert.match(await detailsOf(page), /^Variant 1/);

  await showView(page, "Process map");
  assert.deepEqual(await lit(), arrows((await graphOf(page)).edges));
  assert.doesNotMatch(String(await saved(page, "Save as SVG")), /opacity="0\.16"|Highlighted/);
});

test("paths outlast fewer activities, and the zoom a resize", async (t) => {
  const page = await openReport(t, out);
  for (const paths of [undefined, "max"]) {
    if (paths) await setControl(page, "Paths", paths);
    const before = arrows((await graphOf(page)).edges);
    await setControl(page, "Activities", 3);
    await setControl(page, "Activities", "max");
    assert.deepEqual(arrows((await graphOf(page)).edges), before);
  }
  await press(page, "Zoom in");
  const { zoom } = await graphOf(page);
  await page.setViewportSize({ width: 1100, height: 700 });
  await settled(page);
  assert.equal((await graphOf(page)).zoom, zoom);
});

test("a view opens at its top, and Back returns to where it was left", async (t) => {
  const page = await openReport(t, out, { view: "overview", viewport: { width: 1200, height: 500 } });
  const scrolled = () => page.evaluate(() => scrollY);
  await press(page, "Activity");
  const rows = await tableOf(page, "Activities");
  await page.evaluate(() => scrollTo(0, 400));
  await showView(page, "Variants");
  assert.equal(await scrolled(), 0);
  await page.goBack();
  await settled(page);
  assert.deepEqual([await scrolled(), await tableOf(page, "Activities")], [400, rows]);
});

test("the dependency field steps finely, reads a decimal comma, and hides no value", async (t) => {
  const page = await openReport(t, out, { view: "dependency" });
  const field = shownView(page).getByLabel("Least dependency", { exact: true });
  const edges = async () => arrows((await graphOf(page)).edges);
  const first = await edges();
  await field.press("ArrowUp");
  assert.equal(await field.inputValue(), "0.55");
  await field.fill("0,99");
  const strict = await edges();
  assert.ok(page.url().endsWith("min-dependency=0.99") && strict.length < first.length);
  await field.fill("9");
  assert.match(await shownView(page).getByRole("alert").last().innerText(), /from -1 to 1\. The graph is still at 0\.99/);
  await field.fill("");
  assert.deepEqual([await edges(), await field.getAttribute("placeholder")], [first, "0.5"]);
});
