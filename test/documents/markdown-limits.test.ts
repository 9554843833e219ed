import { expect, test } from 'vitest';
import { readMarkdown } from '../../src/core/documents/markdown.ts';

const read = (text) => readMarkdown(Buffer.from(`# Start\n\n${text}`), undefined);

test.each([
  ['padded tables', `${'|a'.repeat(250)}\n${'|-'.repeat(250)}\n${'b\n'.repeat(250)}\n`.repeat(120)],
  ['nested quotes', `${'>'.repeat(90)}\n\n`.repeat(10_000)],
  ['emphasis', '*a* '.repeat(240_000)],
  ['bare addresses', 'a@b.co\n\n'.repeat(110_000)],
])('of a file of %s that would fill the memory, the start is read', (_, text) => {
  const { html, cut } = read(text);
  expect(html).toContain('<h1>Start</h1>');
  expect(html.split('<').length).toBeLessThan(300_000);
  expect(cut).toMatch(/^Only its first \d+ characters/);
});

test('a long file of ordinary prose is read whole', () => {
  const { html, cut } = read(`${'Some words, *stressed* words and a [link](/a). '.repeat(4)}\n\n`.repeat(5000));
  expect([html.match(/<p>/g).length, cut]).toEqual([5000, undefined]);
});
