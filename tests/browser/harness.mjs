// Runs the program, and opens its report in headless Chromium. To run one file: node tests/browser/map.test.mjs
// CASEMILL names the program (default: build/casemill), and CHROMIUM the browser (default: /usr/bin/chromium).
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const ORDERS = join(ROOT, "docs/orders.csv");
/** Real logs. Tests that use them skip where the folder is absent. */
export const REAL_LOGS = join(ROOT, "../shared/logs");

/** Loads a package of src/report/page/package.json; `require.resolve` finds its files. */
export const require = createRequire(join(ROOT, "src/report/page/"));

const PROGRAM = process.env.CASEMILL ?? join(ROOT, "build/casemill");
/** In milliseconds, for a machine that is busy with other tests. */
export const PATIENCE = 120_000;
const scratch = mkdtempSync(join(tmpdir(), "casemill-browser-"));
/** Started by the first page. Without these arguments it would emulate a graphics card, at much cost. */
let browser;
const launch = () =>
  require("playwright-core").chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: ["--disable-gpu", "--disable-software-rasterizer"] });
after(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

const freshPath = (name) => join(mkdtempSync(join(scratch, "file-")), name);

/** Writes a scratch file, and returns its path. */
export function file(name, content) {
  const path = freshPath(name);
  writeFileSync(path, content);
  return path;
}

const csvLine = (cells) => `${cells.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(",")}\n`;
export const csvFile = (name, rows) => file(name, rows.map(csvLine).join(""));

/** A log with a case for each trace (a string or an array of names), its events a minute apart. */
export function logOf(traces, { name = "log.csv", resourceOf = (activity) => activity } = {}) {
  const events = traces.flatMap((trace, number) =>
    [...trace].map((activity, place) =>
      [`c${number}`, activity, new Date(Date.UTC(2024, 0, 20, 10, place)).toISOString(), resourceOf(activity)]));
  return csvFile(name, [["case", "activity", "timestamp", "resource"], ...events]);
}

/** A log with a case for each trace, which is a list of an activity, its minute, and the cells of `columns`. */
export const timedLog = (name, traces, columns = []) =>
  csvFile(name, [["case", "activity", "timestamp", ...columns], ...traces.flatMap((trace, number) =>
    trace.map(([activity, minute, ...cells]) => [number, activity, new Date(Date.UTC(2024, 0, 20, 10, minute)).toISOString(), ...cells]))]);

export const times = (count, trace) => Array(count).fill(trace);

/** Runs a command with a fresh -o, and returns that path. */
export function run(command, ...args) {
  const out = freshPath(command === "generate" || command === "convert" ? "log.csv" : "out");
  execFileSync(PROGRAM, [command, ...args.map(String), "-o", out, "--quiet"], { stdio: "pipe" });
  return out;
}

export const mine = (...args) => run("mine", ...args);

export const readJson = (out, name) => JSON.parse(readFileSync(join(out, name), "utf8"));
export const readCsv = (out, name) => require("csv-parse/sync").parse(readFileSync(join(out, name)), { columns: true });

/** An empty Playwright page. The test `t` fails if it logs a fault, opens a dialog, or asks for anything but `url`. */
export async function watchedPage(t, { url, viewport = { width: 1440, height: 900 }, hasTouch = false } = {}) {
  const page = await (browser ??= await launch()).newPage({ viewport, hasTouch, offline: true, locale: "de-DE", timezoneId: "Asia/Tokyo" });
  page.setDefaultTimeout(PATIENCE);
  const faults = [];
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => {
    if (request.url().split("#")[0] !== url && !/^(data|blob):/.test(request.url())) faults.push(`a request for ${request.url()}`);
  });
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

export const reportUrl = (out) => pathToFileURL(join(out, "report.html")).href;

/** The report of the result folder `out` in a watched page, at the address that follows # or on its first view. */
export async function openReport(t, out, { view, ...device } = {}) {
  const url = reportUrl(out);
  const page = await watchedPage(t, { url, ...device });
  await page.goto(view ? `${url}#${view}` : url);
  await page.waitForSelector("body[data-view]");
  return page;
}
