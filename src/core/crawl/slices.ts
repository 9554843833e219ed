/** Splits `items` in order, so that no slice passes `limit` unless one item does by itself. */
export function slicesOf<Item>(
  items: Iterable<Item>,
  limit: number,
  weigh: (item: Item) => number = () => 1,
): Item[][] {
  const slices: Item[][] = [];
  let slice: Item[] = [];
  let weight = 0;
  for (const item of items) {
    const own = weigh(item);
    if (slice.length > 0 && weight + own > limit) {
      slices.push(slice);
      slice = [];
      weight = 0;
    }
    slice.push(item);
    weight += own;
  }
  if (slice.length > 0) slices.push(slice);
  return slices;
}

export const jsonBytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Runs `work` on every item, at most `width` at a time. It finishes the rest before it throws the first error. */
export async function inParallel<Item>(
  items: Item[],
  width: number,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const queue = items.values();
  const errors: unknown[] = [];
  const lane = async (): Promise<void> => {
    for (const item of queue) await work(item).catch((error: unknown) => errors.push(error));
  };
  await Promise.all(Array.from({ length: Math.min(width, items.length) }, lane));
  if (errors.length > 0) throw errors[0];
}

export const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);
