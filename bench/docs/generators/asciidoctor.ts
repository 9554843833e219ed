import { installFromCondaForge } from '../../crawlers/install.ts';
import { asTabs, type Dialect, type Page, writeBlocks, writeText } from '../blocks.ts';
import { IMAGE, PAGES } from '../manual.ts';
import { type Generator, sourcesOf } from '../site.ts';

const VERSION = '2.0.26';

/** A block's delimiter must be longer than any inside it. */
function delimited(mark: string, body: string): string {
  let line = mark.repeat(4);
  while (body.includes(line)) line += mark;
  return `${line}\n${body}\n${line}`;
}

function write({ title, body, footnotes }: Page): string {
  const text = (words: string): string =>
    writeText(words, {
      link: (label, page) => `xref:${page}.adoc[${label}]`,
      math: (tex) => `latexmath:[${tex}]`,
      footnote: (number) => `footnote:[${footnotes[Number(number) - 1]}]`,
      sub: (inner) => `~${inner}~`,
      sup: (inner) => `^${inner}^`,
    });
  const dialect: Dialect = {
    text: (block) => text(block.text),
    heading: (block) => `${'='.repeat(block.level)} ${block.text}`,
    list: ({ items, ordered }) => items.map((item) => `${ordered ? '.' : '*'} ${text(item)}`).join('\n'),
    tasks: ({ items }) => items.map(([done, item]) => `* [${done ? 'x' : ' '}] ${text(item)}`).join('\n'),
    quote: (block) => delimited('_', text(block.text)),
    code: (block) =>
      `${block.title ? `.${block.title}\n` : ''}[source,${block.language}]\n${delimited('-', block.code)}`,
    codeGroup: asTabs,
    // It has no tabs, and sidebars stand in for them.
    tabs: ({ tabs }, inner) => tabs.map(([name, blocks]) => `.${name}\n${delimited('*', inner(blocks))}`).join('\n\n'),
    callout: (block, inner) =>
      `.${block.title}\n[${block.level === 'danger' ? 'CAUTION' : block.level.toUpperCase()}]\n${delimited('=', inner(block.body))}`,
    fold: (block, inner) => `.${block.title}\n[%collapsible]\n${delimited('=', inner(block.body))}`,
    table: ({ rows }) => `[%header]\n|===\n${rows.map((row) => `|${row.map(text).join(' |')}`).join('\n')}\n|===`,
    formula: ({ tex }) => `[latexmath]\n${delimited('+', tex)}`,
    image: ({ description }) => `image::${IMAGE.file}[${description}]`,
    terms: ({ terms }) => terms.map(([term, meaning]) => `${term}:: ${text(meaning)}`).join('\n'),
  };
  return `= ${title}\n:toc: left\n:stem:\n:icons: font\n:sectanchors:\n\n${writeBlocks(body, dialect)}`;
}

export const asciidoctor: Generator = {
  name: 'asciidoctor',
  version: VERSION,
  install: () => installFromCondaForge(`asciidoctor-${VERSION}`, [`asciidoctor=${VERSION}`]),
  files: sourcesOf((name) => `${name}.adoc`, write),
  commands: [['asciidoctor', ...PAGES.map(({ name }) => `${name}.adoc`)]],
  env: (home) => ({ GEM_HOME: `${home}/share/rubygems` }),
  pathOf: (name) => `${name}.html`,
};
