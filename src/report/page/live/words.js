// Filters and questions are options of `casemill mine`, word by word. So the page, its address and the command line agree.
import { log } from "page/live/client.js";
import { state } from "page/state.js";

/** @typedef {{name: string, values: string[]}} Given an option with its values */

/** @param {string} name */
export const optionNamed = (name) => log.options.find((option) => option.name === name);

/** @param {string[]} words @returns {Given[]} */
export function parse(words) {
  const given = [];
  for (let at = 0; at < words.length; ) {
    const name = words[at++].replace(/^--/, "");
    given.push({ name, values: words.slice(at, (at += optionNamed(name)?.values ?? 0)) });
  }
  return given;
}

/** The address has a list of words as JSON. Anything else is one word, which the server refuses by name. @param {string} text @returns {string[]} */
function wordsIn(text) {
  try {
    return JSON.parse(text).map(String);
  } catch {
    return [text];
  }
}

/** @param {string} key */
export const listsIn = (key) => state.list(key).map(wordsIn).filter((words) => words.length > 0);

/** @param {string} key @param {string[][]} lists @returns {import("page/state.js").Patch} */
export const listsPatch = (key, lists) => ({ [key]: lists.map((words) => JSON.stringify(words)) });

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** As a POSIX shell reads it. @param {string[]} words */
export const quoted = (words) => words.map((word) => (/^[\w%+,./:@-][\w%+,./:@=-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");

/** "Amount>=100" is Amount, >= and 100. @param {string} condition */
export const partsOf = (condition) => condition.match(/^(.*?)(!=|!~|<=|>=|[=~<>])(.*)$/s)?.slice(1) ?? [condition, "=", ""];
