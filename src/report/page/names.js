// Fits names from a log into little room, such that different names still look different.
import { printable } from "page/format.js";
import { groupBy } from "page/lists.js";

/** With less room than this, a name cannot lose its middle and stay legible. */
const LEAST_ROOM = 8;
const LONG_WORD = 10;

/** @param {string[]} characters @param {number} room */
const cut = (characters, room) => (characters.length > room ? `${characters.slice(0, room - 1).join("")}…` : characters.join(""));

/** Where the word begins in which the names first differ. @param {string[][]} names @param {number} reach how far back it may be */
function parting([first, ...others], reach) {
  let shared = 0;
  while (shared < first.length && others.every((other) => other[shared] === first[shared])) shared++;
  const word = first.lastIndexOf(" ", shared - 1) + 1;
  return shared - word <= reach ? word : shared - reach;
}

/** Names that would be cut to the same text lose their common middle instead. @param {string[][]} names @param {number} room @returns {string[]} */
function abridge(names, room) {
  const texts = names.map((name) => cut(name, room));
  for (const alike of groupBy([...names.keys()], (i) => texts[i]).values()) {
    if (alike.length === 1 || room < LEAST_ROOM) continue;
    const head = Math.floor(room / 3);
    const from = parting(alike.map((i) => names[i]), Math.min(head, LONG_WORD));
    if (from <= head) continue;
    const tails = abridge(alike.map((i) => names[i].slice(from)), room - head - 1);
    alike.forEach((i, place) => (texts[i] = `${names[i].slice(0, head).join("")}…${tails[place]}`));
  }
  return texts;
}

/**
 * Gives each of `names` in about `room` characters on one line. Where no cut tells two apart, a number does.
 * @param {string[]} names @param {number} room @returns {(name: string) => string}
 */
export function shortener(names, room) {
  const distinct = [...new Set(names)].sort();
  const texts = abridge(distinct.map((name) => [...printable(name)]), room);
  for (const alike of groupBy([...texts.keys()], (i) => texts[i]).values()) {
    if (alike.length > 1) alike.forEach((i, place) => (texts[i] += ` (${place + 1})`));
  }
  const byName = new Map(distinct.map((name, i) => [name, texts[i]]));
  return (name) => byName.get(name) ?? name;
}

/** On two lines if it is longer than `room`, broken at a blank where one is near the middle. @param {string} text @param {number} room */
export function wrap(text, room) {
  const characters = [...text];
  if (characters.length <= room) return [text];
  const middle = Math.ceil(characters.length / 2);
  const distance = (/** @type {number} */ at) => Math.abs(at - middle);
  const blanks = [characters.lastIndexOf(" ", middle), characters.indexOf(" ", middle)].filter((at) => at > 0 && distance(at) <= LONG_WORD);
  const at = blanks.sort((a, b) => distance(a) - distance(b))[0] ?? (characters.length > room + LONG_WORD ? middle : characters.length);
  return [characters.slice(0, at).join(""), characters.slice(at).join("").trim()].filter(Boolean);
}
