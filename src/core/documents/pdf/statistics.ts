export const least = <Item>(items: Item[], value: (item: Item) => number): number =>
  items.reduce((found, item) => Math.min(found, value(item)), Number.POSITIVE_INFINITY);
export const greatest = <Item>(items: Item[], value: (item: Item) => number): number =>
  -least(items, (item) => -value(item));

/** The values by their total weight, the heaviest first. */
export function commonest<Item>(items: Item[], value: (item: Item) => number, weight = (_: Item) => 1): number[] {
  const totals = new Map<number, number>();
  for (const item of items) totals.set(value(item), (totals.get(value(item)) ?? 0) + weight(item));
  return [...totals].sort((a, b) => b[1] - a[1]).map(([found]) => found);
}

export const charsIn = (items: { text: string }[]): number => items.reduce((sum, { text }) => sum + text.length, 0);
