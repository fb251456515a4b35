// The report as a file in Firefox, which FIREFOX names (default: /usr/bin/firefox-esr).
// Playwright drives only a Firefox of its own making, so this is Puppeteer.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { ORDERS, PATIENCE, mine, readCsv, reportUrl, require } from "./harness.mjs";
import { settled } from "./reading.mjs";

const SHOWN = ".view:not([hidden])";

test("Firefox draws every view, keeps the state in the address, and prints the map", async (t) => {
  const browser = await require("puppeteer-core").launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr", timeout: PATIENCE });
  t.after(() => browser.close());
  const [page] = await browser.pages();
  page.setDefaultTimeout(PATIENCE);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  const out = mine(ORDERS, "--by", "Region", "--miner", "inductive", "--network", "together");
  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(reportUrl(out));
  await page.waitForSelector("body[data-view]");

  async function click(selector) {
    await page.click(selector);
    await settled(page);
  }
  for (const id of await page.$$eval("nav a", (links) => links.map((link) => link.hash.slice(1)))) {
    await click(`nav a[href="#${id}"]`);
    const found = await page.$eval(SHOWN, (view) => {
      const isBlank = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.every((value) => !value);
      const blank = [...view.querySelectorAll(".chart, .surface")].filter((frame) => [...frame.querySelectorAll("canvas")].every(isBlank));
      return { id: view.id, blank: blank.length, broken: /NaN|undefined|\[object/.test(view.innerText) };
    });
    assert.deepEqual(found, { id: `view-${id}`, blank: 0, broken: false });
  }

  await click('nav a[href="#bottlenecks"]');
  await click(`${SHOWN} tbody a`);
  const [slowest] = readCsv(out, "tables/dfg.csv").sort((a, b) => b.total_s - a.total_s);
  const chosen = () => page.$eval(`${SHOWN} .details h3`, (title) => title.textContent);
  assert.equal(await chosen(), `${slowest.source} → ${slowest.target}`);
  await page.reload();
  await page.waitForSelector("body[data-view]");
  assert.equal(await chosen(), `${slowest.source} → ${slowest.target}`);

  const printed = execFileSync("pdftotext", ["-", "-"], { input: await page.pdf({ format: "A4" }), encoding: "utf8" });
  assert.match(printed, /Measure: Total waiting time.*Receive order/s);
  await page.evaluate(() => history.back());
  await page.waitForSelector('body[data-view="bottlenecks"]');
  assert.deepEqual(faults, []);
});
