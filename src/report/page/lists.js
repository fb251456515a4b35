// Sums and extremes of lists that may be too long to spread into a call.

/** @template T @param {T[]} items @param {(item: T) => number} value */
export const sumOf = (items, value) => items.reduce((sum, item) => sum + value(item), 0);

/** At least 0. @template T @param {T[]} items @param {(item: T) => number} value */
export const maxOf = (items, value) => items.reduce((max, item) => Math.max(max, value(item)), 0);

/** A copy, the largest first. @template T @param {T[]} items @param {(item: T) => number} value */
export const descending = (items, value) => [...items].sort((a, b) => value(b) - value(a));

/** @template T, Key @param {T[]} items @param {(item: T) => Key} keyOf */
export function groupBy(items, keyOf) {
  /** @type {Map<Key, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
