import { installFromNpm } from '../../crawlers/install.ts';
import type { Dialect } from '../blocks.ts';
import { IMAGE, PAGES, SITE_NAME } from '../manual.ts';
import { type Generator, sourcesOf } from '../site.ts';
import { fenced, markdownDialect, markdownPage } from './markdown.ts';

const VERSION = '1.6.4';
const OTHERS = ['markdown-it-mathjax3@4', 'markdown-it-footnote@4', 'markdown-it-task-lists@2'];

const group: Dialect['codeGroup'] = ({ listings }) =>
  `::: code-group\n\n${listings.map(({ language, title, code }) => fenced(`${language} [${title}]`, code)).join('\n\n')}\n\n:::`;

/** Its only tabs are code groups, which also give a listing its title. */
const dialect: Dialect = {
  ...markdownDialect(),
  code: ({ language, code, title, numbered }, write) => {
    const info = language + (numbered ? ':line-numbers' : '');
    return title ? group({ listings: [{ language: info, title, code }] }, write) : fenced(info, code);
  },
  codeGroup: group,
  callout: ({ level, title, body }, write) =>
    `::: ${level === 'note' ? 'info' : level} ${title}\n${write(body)}\n\n:::`,
  fold: ({ title, body }, write) => `:::: details ${title}\n${write(body)}\n\n::::`,
};

const SETTINGS = `import footnotes from 'markdown-it-footnote';
import tasks from 'markdown-it-task-lists';
export default {
  title: '${SITE_NAME}',
  markdown: { math: true, config: (md) => md.use(footnotes).use(tasks) },
  themeConfig: {
    nav: [{ text: 'Guide', link: '/install' }],
    sidebar: ${JSON.stringify(PAGES.map(({ name, title }) => ({ text: title, link: `/${name}` })))},
    editLink: { pattern: 'https://example.com/edit/:path' },
    footer: { copyright: 'Made by the harbour office' },
  },
};
`;

export const vitepress: Generator = {
  name: 'vitepress',
  version: VERSION,
  install: () => installFromNpm('vitepress', VERSION, ['vitepress'], OTHERS),
  files: {
    '.vitepress/config.mjs': SETTINGS,
    [IMAGE.file]: IMAGE.source,
    ...sourcesOf(
      (name) => `${name}.md`,
      (page) => markdownPage(page, dialect),
    ),
  },
  commands: [['vitepress', 'build']],
  pathOf: (name) => `.vitepress/dist/${name}.html`,
};
