import { installFromCondaForge } from '../../crawlers/install.ts';
import { asTabs, type Dialect, indent, type Page, writeBlocks, writeText } from '../blocks.ts';
import { IMAGE, PAGES, SITE_NAME } from '../manual.ts';
import { type Generator, sourcesOf } from '../site.ts';

const text = (words: string): string =>
  writeText(words, {
    code: (inner) => `\`\`${inner}\`\``,
    link: (label, page) => `:doc:\`${label} <${page}>\``,
    math: (tex) => `:math:\`${tex}\``,
    footnote: (number) => `\\ [#n${number}]_`,
    sub: (inner) => `\\ :sub:\`${inner}\``,
    sup: (inner) => `\\ :sup:\`${inner}\``,
  });

const directive = (head: string, body: string, ...options: (string | false | undefined)[]): string =>
  `.. ${head}\n${indent([...options.filter(Boolean), '', body].join('\n'), 3)}`;
const underlined = (title: string, mark: string): string => `${title}\n${mark.repeat(title.length)}`;

const withDesign: Dialect = {
  text: (block) => text(block.text),
  heading: (block) => underlined(block.text, block.level === 2 ? '-' : '~'),
  list: ({ items, ordered }) => items.map((item) => `${ordered ? '#.' : '-'} ${text(item)}`).join('\n'),
  tasks: ({ items }) => items.map(([done, item]) => `- [${done ? 'x' : ' '}] ${text(item)}`).join('\n'),
  quote: (block) => directive('epigraph::', text(block.text)),
  code: ({ language, code, title, numbered }) =>
    directive(`code-block:: ${language}`, code, title && `:caption: ${title}`, numbered && ':linenos:'),
  codeGroup: asTabs,
  tabs: ({ tabs }, write) =>
    directive('tab-set::', tabs.map(([name, body]) => directive(`tab-item:: ${name}`, write(body))).join('\n\n')),
  callout: ({ level, title, body }, write) =>
    level === 'tip'
      ? directive(`sidebar:: ${title}`, write(body))
      : directive(`admonition:: ${title}`, write(body), `:class: ${level}`),
  fold: ({ title, body }, write) => directive(`dropdown:: ${title}`, write(body)),
  table: ({ rows }) =>
    directive('list-table::', rows.map((row) => `* - ${row.map(text).join('\n  - ')}`).join('\n'), ':header-rows: 1'),
  formula: ({ tex }) => directive('math::', tex),
  image: ({ description }) => directive(`figure:: ${IMAGE.file}`, '', `:alt: ${description}`),
  terms: ({ terms }) =>
    directive('glossary::', terms.map(([term, meaning]) => `${term}\n   ${text(meaning)}`).join('\n\n')),
};

/** sphinx-tabs has no folds. */
const withTabs: Dialect = {
  ...withDesign,
  tabs: ({ tabs }, write) =>
    directive('tabs::', tabs.map(([name, body]) => directive(`tab:: ${name}`, write(body))).join('\n\n')),
  fold: ({ title, body }, write) => directive(`topic:: ${title}`, write(body)),
};

function write({ name, title, body, footnotes }: Page, dialect: Dialect): string {
  const notes = footnotes.map((note, i) => `.. [#n${i + 1}] ${note}`);
  const others = PAGES.slice(1).map((page) => page.name);
  const contents = name === 'index' ? [directive('toctree::', others.join('\n'), ':hidden:')] : [];
  return [underlined(title, '='), writeBlocks(body, dialect), ...notes, ...contents].join('\n\n');
}

function themed(name: string, version: string, others: string[], settings: string, dialect: Dialect): Generator {
  return {
    name,
    version,
    install: () => installFromCondaForge(`${name}-${version}`, [`${name}=${version}`, ...others]),
    files: {
      'source/conf.py': `project = '${SITE_NAME}'\ncopyright = 'the harbour office'\n${settings}\n`,
      [`source/${IMAGE.file}`]: IMAGE.source,
      ...sourcesOf(
        (page) => `source/${page}.rst`,
        (page) => write(page, dialect),
      ),
    },
    commands: [['sphinx-build', 'source', 'site']],
    pathOf: (page) => `site/${page}.html`,
  };
}

export const sphinx = themed('sphinx', '9.1.0', ['sphinx-design=0.7.0'], "extensions = ['sphinx_design']", withDesign);
export const furo = themed(
  'furo',
  '2024.8.6',
  // sphinx-tabs imports pkg_resources, which later releases of setuptools lack.
  ['sphinx-tabs=3.4.1', 'setuptools<81'],
  "extensions = ['sphinx_tabs.tabs']\nhtml_theme = 'furo'",
  withTabs,
);
