// Works the page of `casemill explore` as its user does, and holds what it shows against `mine`.
import assert from "node:assert/strict";
import { readCsv, readJson } from "./harness.mjs";
import { graphOf, numberIn, setControl, settled, showView, shownView } from "./reading.mjs";

/** The words of each chip, and what it removed. */
export const chipsOf = (page) =>
  page.locator(".chips li").evaluateAll((chips) => chips.map((chip) => [...chip.querySelectorAll(":scope > :not(:last-child)")].map((part) => part.textContent)));

/** The cases and events of the selection. */
export const sizesOf = async (page) => (await page.locator("#log-size span").allTextContents()).map(numberIn);

/** Presses a button of the toolbar or of a dialog. */
export async function command(page, name) {
  await page.locator("#tools, dialog").getByRole("button", { name, exact: true }).click();
  await settled(page);
}

/** Presses Keep or Drop in the first row of a table that has this text. */
export async function pressInRow(page, text, name) {
  await shownView(page).getByRole("row").filter({ hasText: text }).first().getByRole("button", { name }).click();
  await settled(page);
}

/** Fills the fields of a form, by their labels. */
export async function fillIn(form, fields) {
  for (const [label, value] of Object.entries(fields)) {
    const field = form.getByLabel(label, { exact: true }).last();
    if (await field.evaluate((element) => element.tagName === "SELECT")) await field.selectOption({ label: value });
    else await field.fill(value);
  }
}

export async function addFilter(page, fields) {
  await command(page, "Add a filter");
  await fillIn(page.getByRole("dialog"), fields);
  await command(page, "Apply");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await settled(page);
}

export async function askIn(page, title, fields) {
  await showView(page, title);
  await fillIn(page.locator(".question"), fields);
  await command(page, "Show");
}

export async function assertSizes(page, out) {
  const { cases, events } = readJson(out, "summary.json");
  assert.deepEqual(await sizesOf(page), [cases, events]);
}

/** The map must have every activity and step of the result `out`, with its count. */
export async function assertMap(page, out) {
  await showView(page, "Process map");
  if (await shownView(page).getByLabel("Paths", { exact: true }).isEnabled()) await setControl(page, "Paths", "max");
  const { nodes, edges } = await graphOf(page);
  const inner = edges.filter(({ source, target }) => source !== "Start" && target !== "End");
  assert.deepEqual(nodes.filter((node) => node.figure).map((node) => [node.name, node.figure]).sort(), readCsv(out, "tables/activities.csv").map((row) => [row.activity, row.events]).sort());
  assert.deepEqual(inner.map((edge) => [edge.source, edge.target, edge.label]).sort(), readCsv(out, "tables/dfg.csv").map((row) => [row.source, row.target, row.count]).sort());
  await assertSizes(page, out);
}
