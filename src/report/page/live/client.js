// Talks to `casemill explore`. docs/explore.md lists its routes.
import { required } from "page/dom.js";
import { change, state } from "page/state.js";

/**
 * @typedef {object} Option an entry of the program's option table
 * @property {string} name
 * @property {string | null} argument as the help writes it: "A B", "COL=VALUE", "day|week"
 * @property {number} values how many words follow it
 * @property {boolean} repeats
 * @property {boolean} selects
 * @property {string} help
 * @property {string | null} preset
 * @property {string[]} commands "explore" if that takes it at its start, and those in whose questions it may stand
 *
 * @typedef {object} Log
 * @property {string} name
 * @property {number} events
 * @property {number} cases
 * @property {boolean} timed
 * @property {string} timezone
 * @property {string[]} arguments the files and the options by which it was read
 * @property {string[] | null} model the options that name it
 * @property {string[]} columns the further ones
 * @property {{activity: string, resource: string | null}} roles their columns
 * @property {Option[]} options
 * @property {string[]} notices of the reading
 *
 * @typedef {string | number | null} Cell
 * @typedef {{columns: string[], rows: Cell[][], total: number}} Rows the first of `total`
 */

/** The server sends the page with no data in it. */
export const isLive = !required("#report-data").textContent?.startsWith("{");

/** @type {Log} */
export let log;

const TOKEN = "casemill-token";
const GONE = "casemill explore does not answer. It may have ended, or the ssh connection to it may have closed.";
const STRANGER = "This page lacks the token of the casemill explore that is running. Open the whole address that it printed.";

/** The server did not get to the question, so the same one may yet succeed. */
export class Unreachable extends Error {}

/** @template T @param {string} route @param {object} body @param {(response: Response) => Promise<T>} read @param {AbortSignal} [signal] */
async function post(route, body, read, signal) {
  /** @param {Error} error @returns {never} */
  function lost(error) {
    throw signal?.aborted ? error : new Unreachable(GONE);
  }
  const headers = { Authorization: `Bearer ${localStorage.getItem(TOKEN)}`, "Content-Type": "application/json" };
  const response = await fetch(`/api/${route}`, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(lost);
  if (response.ok) return read(response).catch(lost);
  if (response.status === 401) throw new Unreachable(STRANGER);
  const { error } = await response.json().catch(lost);
  throw new (response.status === 503 ? Unreachable : Error)(error);
}

/** @param {string} route @param {object} body @param {AbortSignal} [signal] calls it off @returns {Promise<any>} */
export const ask = (route, body, signal) => post(route, body, (response) => response.json(), signal);

/** @param {string} route @param {object} body @param {AbortSignal} signal */
export const fetchFile = (route, body, signal) => post(route, body, (response) => response.blob(), signal);

/** Keeps the token for other tabs, and takes it out of the address, which people share and show. */
export function takeToken() {
  const token = state.text("token");
  if (token === undefined) return;
  localStorage.setItem(TOKEN, token);
  change({ token: undefined });
}

export async function connect() {
  takeToken();
  log = await ask("log", {});
}

/** A line of questions in which each calls off the one before. */
export class Latest {
  #controller = new AbortController();

  cancel() {
    this.#controller.abort();
  }

  /**
   * Tells of the answer or the failure, unless the question was called off.
   * @template T @param {(signal: AbortSignal) => Promise<T>} question @param {(answer: T) => unknown} answered @param {(error: Error) => unknown} failed
   */
  run(question, answered, failed) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    question(signal).then((answer) => signal.aborted || answered(answer), (error) => signal.aborted || failed(error));
  }
}
