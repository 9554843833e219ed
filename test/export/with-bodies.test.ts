// The race with compaction is a matter of order, which only stand-ins for D1 and R2 can fix.
import { expect, test } from 'vitest';
import { compress } from '../../src/worker/store/bodies.ts';
import { withBodies } from '../../src/worker/store/with-bodies.ts';

function store() {
  const packs = new Map();
  const rows = new Map();
  const counts = { r2: 0, d1: 0 };
  function pack(name, texts) {
    const frames = [];
    for (const [key, text] of Object.entries(texts)) {
      const frame = compress(Buffer.from(text));
      const body = { pack: name, offset: Buffer.concat(frames).length, length: frame.length };
      rows.set(key, { site: 's', key, page: { stored: { body, content: { type: key, bytes: text.length } } } });
      frames.push(frame);
    }
    packs.set(name, Buffer.concat(frames));
  }
  const bucket = {
    async get(name, { range: { offset, length } }) {
      counts.r2++;
      return packs.has(name) ? new Response(packs.get(name).subarray(offset, offset + length)) : null;
    },
  };
  const db = {
    async rows(statements) {
      if (statements.length === 0) return [];
      counts.d1++;
      return [...rows.values()].map((row) => ({ ...row, dictionary: null, page: JSON.stringify(row.page) }));
    },
  };
  const listed = () => [...rows.keys()].sort().map((key) => rows.get(key));
  const read = (list, wants = () => true) =>
    Array.fromAsync(withBodies({ db, bucket, crawl: 'c', wants }, list), ({ body }) => body && String(body));
  pack('one', { a: 'A', c: 'C', e: 'E' });
  pack('two', { b: 'B', d: 'D' });
  return { packs, rows, counts, pack, listed, read };
}

test('bodies come in the order of their rows, with one request a pack', async () => {
  const { listed, read, counts } = store();
  expect(await read(listed(), (type) => type !== 'c')).toEqual(['A', 'B', null, 'D', 'E']);
  expect(counts).toEqual({ r2: 2, d1: 0 });
});

test('a body that moved, changed or went after its row was read is followed', async () => {
  const { listed, read, pack, packs, rows, counts } = store();
  const stale = listed();
  pack('three', { b: 'B', e: 'newer' });
  rows.set('d', { site: 's', key: 'd', page: {} });
  packs.delete('two');
  expect(await read(stale)).toEqual(['A', 'B', 'C', null, 'newer']);
  expect(counts.d1).toBe(1);
});

test('a body that stays missing is an error that names the page', async () => {
  const { listed, read, packs } = store();
  packs.delete('two');
  await expect(read(listed())).rejects.toThrow('The body of b is missing');
});
