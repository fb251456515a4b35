// Times `casemill explore` in headless Chromium, from a click on Keep or Drop until the new map is painted.
// Usage: node bench/clicks.mjs COMMAND...   as in: node bench/clicks.mjs mpirun -np 2 build/casemill explore LOG
// It needs `npm ci --prefix src/report/page`. CHROMIUM names the browser (default: /usr/bin/chromium).
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { chromium } = createRequire(new URL("../src/report/page/", import.meta.url))("playwright-core");
const ACTIVITIES = Number(process.env.ACTIVITIES ?? 5);

/** In the page. @param {HTMLElement} button @returns {Promise<{total: number, server: number}>} milliseconds */
async function timeClick(button) {
  const frame = () => new Promise(requestAnimationFrame);
  await frame(); // nobody clicks a button before it is painted
  await frame();
  const began = performance.now();
  button.click();
  while (document.querySelector("main[aria-busy]")) await frame();
  await frame();
  await frame();
  const request = performance.getEntriesByType("resource").findLast(({ name }) => name.endsWith("/api/report"));
  return { total: performance.now() - began, server: request?.duration ?? NaN };
}

/** @param {number[]} times */
const summary = (times) => `median ${Math.round(times.toSorted((a, b) => a - b)[times.length >> 1])} ms, longest ${Math.round(Math.max(...times))} ms`;

const [program, ...words] = process.argv.slice(2);
const server = spawn(program, [...words, "--no-browser", "--quiet"], { stdio: ["ignore", "pipe", "inherit"] });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: ["--disable-gpu", "--disable-software-rasterizer"] });
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const [address] = await once(createInterface(server.stdout), "line");
  await page.goto(address);
  await page.waitForSelector(".surface");
  // The busiest activities that some cases lack, so that both Keep and Drop leave a map.
  const names = await page.evaluate(async () => {
    const { busiestActivities, report } = await import("page/report.js");
    return busiestActivities.filter(({ cases }) => cases < report.cases).map(({ name }) => name);
  });
  const clicks = [];
  for (const name of names.slice(0, ACTIVITIES)) {
    for (const text of ["Keep these cases", "Drop them"]) {
      await page.evaluate((activity) => (location.hash = `#map?${new URLSearchParams({ activity })}`), name);
      await page.locator("main:not([aria-busy]) .details h3").getByText(name).waitFor();
      clicks.push(await page.getByRole("button", { name: text }).evaluate(timeClick));
    }
  }
  console.log(`${clicks.length} clicks: ${summary(clicks.map((click) => click.total))}; in the server ${summary(clicks.map((click) => click.server))}`);
} finally {
  server.kill();
  await browser.close();
}
