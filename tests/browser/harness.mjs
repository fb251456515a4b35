// Runs the program, and opens its report in headless Chromium. To run one file: node tests/browser/map.test.mjs
// CASEMILL names the program (default: build/casemill), and CHROMIUM the browser (default: /usr/bin/chromium).
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const ORDERS = join(ROOT, "docs/orders.csv");
/** Real logs. Tests that use them skip where the folder is absent. */
export const REAL_LOGS = join(ROOT, "../shared/logs");

/** Loads a package of src/report/page/package.json; `require.resolve` finds its files. */
export const require = createRequire(join(ROOT, "src/report/page/"));

export const PROGRAM = process.env.CASEMILL ?? join(ROOT, "build/casemill");
/** In milliseconds, for a machine that is busy with other tests. */
export const PATIENCE = 120_000;
const scratch = mkdtempSync(join(tmpdir(), "casemill-browser-"));
/** Started by the first page. Without these arguments it would emulate a graphics card, at much cost. */
let browser;
const launch = () =>
  require("playwright-core").chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args: ["--disable-gpu", "--disable-software-rasterizer"] });
/** What ends each. */
const servers = [];
after(async () => {
  await Promise.all([browser?.close(), ...servers.map((stop) => stop())]);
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

/**
 * An empty Playwright page. The test `t` fails if it logs a fault, opens a dialog, or asks for anything but `url`.
 * That of a server has its routes too, and the browser may log that one of them refused.
 */
export async function watchedPage(t, { url, viewport = { width: 1440, height: 900 }, hasTouch = false } = {}) {
  const isServed = url.startsWith("http:");
  const page = await (browser ??= await launch()).newPage({ viewport, hasTouch, offline: !isServed, locale: "de-DE", timezoneId: "Asia/Tokyo" });
  page.setDefaultTimeout(PATIENCE);
  const faults = [];
  const isRefusal = (message) => isServed && message.text().startsWith("Failed to load resource");
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && !isRefusal(message) && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
  page.on("request", (request) => {
    if (request.url().replace(/#.*|api\/[a-z]+$/, "") !== url && !/^(data|blob):/.test(request.url())) faults.push(`a request for ${request.url()}`);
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

/** Starts `casemill explore`, which ends with the file's tests at the latest. Gives its address, and a way to end it. */
export async function explore(...args) {
  const server = spawn(PROGRAM, ["explore", ...args.map(String), "--no-browser", "--quiet"], { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  const stop = () => server.kill("SIGTERM") && ended;
  servers.push(stop);
  for await (const address of createInterface(server.stdout)) return { address, stop };
  throw new Error("explore printed no address");
}

/** Its page, as it opens or at the address that follows #. */
export async function openExplorer(t, { address }, { view, ...device } = {}) {
  const [url, token] = address.split("#");
  const page = await watchedPage(t, { url, ...device });
  await page.goto(view ? `${url}#${view}${view.includes("?") ? "&" : "?"}${token}` : address);
  await page.waitForSelector("body[data-view] main:not([aria-busy])");
  return page;
}
