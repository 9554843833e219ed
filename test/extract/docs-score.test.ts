import { expect, test } from 'vitest';
import { compare, markdownWords, sourceWords } from '../../bench/docs/words.ts';

test('the words of a source are those that a reader should see', () => {
  const body = [{ kind: 'tabs', tabs: [['Tab', [{ kind: 'text', text: '[See](page) m<sup>3</sup>' }]]] }];
  expect(sourceWords({ title: 'Title', body, footnotes: ['Note'] }).join(' ')).toBe('title tab see m 3 note');
});

test('the words of Markdown leave out addresses and markup', () => {
  expect(markdownWords('1. [a](http://x) ![b](y)\n\n```js\nc\n```')).toEqual(['a', 'b', 'c']);
});

test('a word out of its place is both lost and clutter', () => {
  expect(compare([...'abcd'], [...'bcdae'])).toEqual({ lost: ['a'], clutter: ['a', 'e'] });
});
