// Scales that run from light to dark, and Okabe and Ito's palette: both survive colour blindness.
import { clamp } from "page/lists.js";

export const FONT = 'Inter, system-ui, "Segoe UI", Helvetica, Arial, sans-serif';
export const INK = "#17212f";
export const MUTED = "#566273";
export const RULE = "#e3e7ed";
export const BLUE = "#0072b2";
export const ORANGE = "#e69f00";
export const VERMILION = "#d55e00";
export const GREY = "#aab3c0";
export const PALETTE = [BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", VERMILION, "#f0e442", "#3b4252"];

/** @param {string} colour as #rrggbb */
const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** @param {string} from @param {string} to @param {number} share of `to` */
export function mix(from, to, share) {
  const target = channels(to);
  const mixed = channels(from).map((value, i) => Math.round(value + (target[i] - value) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** @typedef {(share: number) => string} Ramp */

/** @param {string[]} stops @returns {Ramp} */
const ramp = (...stops) => (share) => {
  const at = clamp(share, 0, 1) * (stops.length - 1);
  const below = Math.min(Math.floor(at), stops.length - 2);
  return mix(stops[below], stops[below + 1], at - below);
};

/** @typedef {{node: Ramp, edge: Ramp}} Scheme */

/** @type {Scheme} */
export const FREQUENCY = { node: ramp("#f3f8fd", "#b9d7f0", "#2f7fc1", "#0d4785"), edge: ramp("#a9b5c4", "#5b7594", "#14345c") };

/** @type {Scheme} */
export const TIME = { node: ramp("#fffaf2", "#fbd9ae", "#ee9550", "#a8330f"), edge: ramp("#b4b8bf", "#e08a45", "#a32a0c") };

/** White or ink, whichever reads better on `background`. @param {string} background */
export function textOn(background) {
  const [red, green, blue] = channels(background).map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.22 ? "#ffffff" : INK;
}

/** The palette light, then dark, then pale, and then grey. Text reads well on each. @param {number} index */
export function category(index) {
  const hue = PALETTE[index % PALETTE.length];
  return [mix(hue, "#ffffff", 0.45), mix(hue, "#000000", 0.35), mix(hue, "#ffffff", 0.8)][Math.floor(index / PALETTE.length)] ?? RULE;
}
