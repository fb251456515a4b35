// Reads and works an open report as its reader does. All of it is about the view that is shown.
import { readFileSync } from "node:fs";

export const shownView = (page) => page.locator(".view:not([hidden])");
export const viewTitles = (page) => page.locator("nav a").allTextContents();

/** Waits until the page has drawn what the last action asked for, and has the server's answer to it. */
export const settled = (page) =>
  page.evaluate(async () => {
    for (let isBusy = true; isBusy; ) {
      isBusy = document.querySelector("[aria-busy]") !== null;
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      isBusy ||= document.querySelector("[aria-busy]") !== null;
    }
  });

export async function showView(page, title) {
  await page.locator("nav").getByRole("link", { name: title, exact: true }).click();
  await settled(page);
}

/** Gives a slider, a field or a drop-down list a value. */
export async function setControl(page, label, value) {
  const control = shownView(page).getByLabel(label, { exact: true });
  if (await control.evaluate((element) => element.tagName === "SELECT")) await control.selectOption({ label: value });
  else await control.fill(value === "max" ? await control.getAttribute("max") : String(value));
  await settled(page);
}

export async function press(page, name) {
  await shownView(page).getByRole("button", { name, exact: true }).click();
  await settled(page);
}

/** Searches the first graph, and takes the first suggestion. */
export async function find(page, name) {
  await shownView(page).getByLabel("Find by name").first().fill(name);
  await page.keyboard.press("Enter");
  await settled(page);
}

export const detailsOf = (page) => shownView(page).locator(".details").first().innerText();
export const statusOf = (page) => shownView(page).locator(".status").first().innerText();

/** The bytes of the file that a button saves. */
export async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await download.path());
}

/** The rows that a table shows, as objects of texts by the columns' titles. */
export const tableOf = (page, label) =>
  shownView(page).getByRole("table", { name: label, exact: true }).evaluate((table) => {
    const [titles, ...rows] = [...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent));
    return rows.map((cells) => Object.fromEntries(cells.map((cell, i) => [titles[i], cell])));
  });

/** The names and values of the tiles and lists of facts within `selector`. */
export const factsOf = (page, selector = "dl") =>
  shownView(page).locator(selector).locator("dt").evaluateAll((names) =>
    Object.fromEntries(names.map((name) => [name.textContent, name.nextSibling.textContent])));

/** The labels of the chart whose name starts with `label`, and the values of each series by its name. */
export const chartOf = (page, label) =>
  shownView(page).locator(`canvas[aria-label^="${label}"]`).evaluate((canvas) => {
    const { labels, datasets } = Chart.getChart(canvas).data;
    return { labels, ...Object.fromEntries(datasets.map(({ label: name = "values", data }) => [name, data])) };
  });

/**
 * What Cytoscape draws: nodes with their names and boxes in the window, and edges between names.
 * Both have a label, a colour, and whether they are faded or chosen.
 */
export const graphOf = (page) =>
  shownView(page).locator(".surface").first().evaluate((surface) => {
    const { cy } = surface._cyreg;
    const frame = surface.getBoundingClientRect();
    const common = (element) => ({ label: element.data("label"), faded: element.hasClass("faded"), chosen: element.hasClass("chosen") });
    const inWindow = ({ x, y }) => ({ x: frame.x + x, y: frame.y + y });
    const figures = new Map(cy.nodes("[owner]").map((node) => [node.data("owner"), node.data("label")]));
    const nodes = cy.nodes("[shape]").map((node) => {
      const box = node.renderedBoundingBox({ includeLabels: false });
      return {
        ...common(node), ...inWindow(node.renderedPosition()), name: node.data("name"), figure: figures.get(node.id()),
        colour: node.data("background-color"), width: node.renderedWidth(), height: node.renderedHeight(),
        inSight: box.x1 >= 0 && box.y1 >= 0 && box.x2 <= frame.width && box.y2 <= frame.height,
      };
    });
    const edges = cy.edges().map((edge) => {
      const [source, target] = edge.data("ends").map((id) => cy.getElementById(id).data("name"));
      return { ...common(edge), ...inWindow(edge.renderedMidpoint()), source, target, colour: edge.data("line-color"), width: edge.data("width") };
    });
    return { nodes, edges, zoom: cy.zoom() };
  });

export const edgeOf = (graph, { source, target }) => graph.edges.find((edge) => edge.source === source && edge.target === target);
export const nodeOf = (graph, name) => graph.nodes.find((node) => node.name === name);
export const chosenNames = async (page) => (await graphOf(page)).nodes.filter((node) => node.chosen).map((node) => node.name);

/** Clicks a node or an edge of graphOf. */
export async function click(page, { x, y }) {
  await page.mouse.click(x, y);
  await settled(page);
}

/** The number that a text such as "1,234 (5%)" starts with. */
export const numberIn = (text) => parseFloat(text.replaceAll(",", ""));

/** Whether a text such as "3.5 h" is `seconds`, rounded. */
export function isDuration(text, seconds) {
  const unit = { yr: 365.25 * 86400, d: 86400, h: 3600, min: 60, s: 1, ms: 1e-3, µs: 1e-6 }[text.split(" ")[1]];
  return Math.abs(numberIn(text) - Number(seconds) / unit) <= 0.05 + 1e-6;
}

/** The edges of graphOf as sorted lines of "source → target". */
export const arrows = (edges) => edges.map(({ source, target }) => `${source} → ${target}`).sort();

/** The edges of a graph in models/, between names as in graphOf. */
export function namedEdges({ nodes, edges }) {
  const names = new Map(nodes.map((node) => [node.id, node.label]));
  return edges.map((edge) => ({ ...edge, source: names.get(edge.source), target: names.get(edge.target) }));
}

/** The names of the nodes that are not on a way from Start to End. */
export function strayNodes({ nodes, edges }) {
  const reached = (root, near, far) => {
    const seen = new Set([root]);
    for (const name of seen) for (const edge of edges) if (edge[near] === name) seen.add(edge[far]);
    return seen;
  };
  const [fromStart, toEnd] = [reached("Start", "source", "target"), reached("End", "target", "source")];
  return nodes.map((node) => node.name).filter((name) => !fromStart.has(name) || !toEnd.has(name));
}

export const overlappingNodes = ({ nodes }) =>
  nodes.filter((a) => nodes.some((b) => a !== b && 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height));
