import { installFromNpm } from '../../crawlers/install.ts';
import type { Dialect } from '../blocks.ts';
import { IMAGE, SITE_NAME } from '../manual.ts';
import { type Generator, sourcesOf } from '../site.ts';
import { fenced, markdownDialect, markdownPage } from './markdown.ts';

const VERSION = '3.10.2';
const OTHERS = ['react@19', 'react-dom@19', 'remark-math@6', 'rehype-katex@7'];
const IMPORTS = "import Tabs from '@theme/Tabs';\nimport TabItem from '@theme/TabItem';";

const dialect: Dialect = {
  ...markdownDialect(),
  code: ({ language, code, title, numbered }) =>
    fenced(`${language}${title ? ` title="${title}"` : ''}${numbered ? ' showLineNumbers' : ''}`, code),
  tabs: ({ tabs }, write) =>
    `<Tabs>\n${tabs.map(([name, body]) => `<TabItem value="${name}">\n\n${write(body)}\n\n</TabItem>`).join('\n')}\n</Tabs>`,
  callout: ({ level, title, body }, write) => `:::${level}[${title}]\n\n${write(body)}\n\n:::`,
};

const SETTINGS = `import math from 'remark-math';
import katex from 'rehype-katex';
const docs = { routeBasePath: '/', editUrl: 'https://example.com/edit/', remarkPlugins: [math], rehypePlugins: [katex] };
export default {
  title: '${SITE_NAME}',
  url: 'https://example.com',
  baseUrl: '/',
  trailingSlash: false,
  presets: [['classic', { docs, blog: false }]],
  themeConfig: {
    announcementBar: { content: 'The fourth release is out' },
    navbar: { title: '${SITE_NAME}', items: [{ to: '/install', label: 'Guide' }] },
    footer: { copyright: 'Made by the harbour office' },
  },
};
`;

export const docusaurus: Generator = {
  name: 'docusaurus',
  version: VERSION,
  install: () => installFromNpm('docusaurus', VERSION, ['@docusaurus/core', '@docusaurus/preset-classic'], OTHERS),
  files: {
    'package.json': '{}',
    'docusaurus.config.mjs': SETTINGS,
    [`docs/${IMAGE.file}`]: IMAGE.source,
    ...sourcesOf(
      (name) => `docs/${name}.md`,
      (page) => markdownPage(page, dialect, `${IMPORTS}\n\n# ${page.title}`),
    ),
  },
  commands: [['docusaurus', 'build']],
  pathOf: (name) => `build/${name}.html`,
};
