// Compares a page's source with its Markdown. Nothing here uses the reader.
import MarkdownIt from 'markdown-it';
import { asTabs, type Dialect, type Page, type Text, writeBlocks, writeText } from './blocks.ts';

const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const apart = (inner: string): string => ` ${inner} `;
const plain = (text: Text): string => writeText(text, { link: (label) => label, sub: apart, sup: apart });

/** A tick is the word "x", as in `[x]`. */
const BARE: Dialect = {
  text: ({ text }) => plain(text),
  heading: ({ text }) => text,
  list: ({ items }) => plain(items.join(' ')),
  tasks: ({ items }) => items.map(([done, text]) => `${done ? 'x' : ''} ${plain(text)}`).join(' '),
  quote: ({ text }) => plain(text),
  code: ({ title = '', code }) => `${title} ${code}`,
  codeGroup: asTabs,
  tabs: ({ tabs }, write) => tabs.map(([name, body]) => `${name} ${write(body)}`).join(' '),
  callout: ({ title, body }, write) => `${title} ${write(body)}`,
  fold: ({ title, body }, write) => `${title} ${write(body)}`,
  table: ({ rows }) => plain(rows.flat().join(' ')),
  formula: ({ tex }) => tex,
  image: ({ description }) => description,
  terms: ({ terms }) => plain(terms.flat().join(' ')),
};

export const sourceWords = ({ title, body, footnotes }: Page): string[] =>
  wordsIn([title, writeBlocks(body, BARE), ...footnotes.map(plain)].join(' '));

const parser = new MarkdownIt();
type Token = ReturnType<typeof parser.parse>[number];

function shown({ type, children, content }: Token): string {
  if (children) return ` ${children.map(shown).join('')} `;
  return /^(?:text|code_inline|fence)$/.test(type) ? content : /^(?:strong|em|s)_/.test(type) ? '' : ' ';
}

/** What a Markdown viewer shows: no addresses, list markers or names of languages. */
export const markdownWords = (markdown: string): string[] => wordsIn(parser.parse(markdown, {}).map(shown).join(''));

/** The words outside the longest sequence that both have, so that a word out of its place is both lost and clutter. */
export function compare(source: string[], found: string[]): { lost: string[]; clutter: string[] } {
  const width = found.length + 1;
  const lengths = new Uint32Array((source.length + 1) * width);
  const from = (i: number, j: number): number => lengths[i * width + j] as number;
  for (let i = source.length - 1; i >= 0; i--) {
    for (let j = found.length - 1; j >= 0; j--) {
      lengths[i * width + j] =
        source[i] === found[j] ? from(i + 1, j + 1) + 1 : Math.max(from(i + 1, j), from(i, j + 1));
    }
  }
  const [lost, clutter]: [string[], string[]] = [[], []];
  let [i, j] = [0, 0];
  while (i < source.length && j < found.length) {
    if (source[i] === found[j]) [i, j] = [i + 1, j + 1];
    else if (from(i + 1, j) >= from(i, j + 1)) lost.push(source[i++] as string);
    else clutter.push(found[j++] as string);
  }
  return { lost: [...lost, ...source.slice(i)], clutter: [...clutter, ...found.slice(j)] };
}
