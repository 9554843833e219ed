import { installFromCondaForge } from '../../crawlers/install.ts';
import type { Dialect } from '../blocks.ts';
import { PAGES } from '../manual.ts';
import { type Generator, sourcesOf } from '../site.ts';
import { definitionList, fenced, markdownDialect, markdownPage } from './markdown.ts';

const VERSION = '3.12.1';

const dialect: Dialect = {
  ...markdownDialect(),
  code: ({ language, code, title, numbered }) =>
    (title ? `**${title}**\n\n` : '') + fenced(`{.${language}${numbered ? ' .numberLines' : ''}}`, code),
  callout: ({ level, title, body }, write) => `::: ${level}\n**${title}**\n\n${write(body)}\n:::`,
  terms: definitionList,
};

export const pandoc: Generator = {
  name: 'pandoc',
  version: VERSION,
  install: () => installFromCondaForge(`pandoc-${VERSION}`, [`pandoc=${VERSION}`]),
  files: sourcesOf(
    (name) => `${name}.md`,
    (page) => markdownPage(page, dialect, `% ${page.title}`),
  ),
  commands: PAGES.map(({ name }) => [
    'pandoc',
    '--standalone',
    '--toc',
    '--mathml',
    '-o',
    `${name}.html`,
    `${name}.md`,
  ]),
  pathOf: (name) => `${name}.html`,
};
