import { installFromNpm } from '../../crawlers/install.ts';
import type { Dialect } from '../blocks.ts';
import { IMAGE, SITE_NAME } from '../manual.ts';
import { type Generator, sourcesOf } from '../site.ts';
import { fenced, markdownDialect, markdownPage } from './markdown.ts';

const VERSION = '0.43.3';
const IMPORTS = "import { Tabs, TabItem } from '@astrojs/starlight/components';";

/** It has no maths of its own. */
const dialect: Dialect = {
  ...markdownDialect({ math: (tex) => `\`${tex}\`` }),
  code: ({ language, code, title }) => fenced(`${language}${title ? ` title="${title}"` : ''}`, code),
  tabs: ({ tabs }, write) =>
    `<Tabs>\n${tabs.map(([name, body]) => `<TabItem label="${name}">\n\n${write(body)}\n\n</TabItem>`).join('\n')}\n</Tabs>`,
  callout: ({ level, title, body }, write) =>
    `:::${level === 'warning' ? 'caution' : level}[${title}]\n\n${write(body)}\n\n:::`,
  formula: ({ tex }) => fenced('tex', tex),
};

const SETTINGS = `import starlight from '@astrojs/starlight';
import { passthroughImageService } from 'astro/config';
export default {
  image: { service: passthroughImageService() },
  integrations: [starlight({ title: '${SITE_NAME}', pagefind: false, editLink: { baseUrl: 'https://example.com/edit/' } })],
};
`;
const COLLECTIONS = `import { defineCollection } from 'astro:content';
import { docsLoader } from '@astrojs/starlight/loaders';
import { docsSchema } from '@astrojs/starlight/schema';
export const collections = { docs: defineCollection({ loader: docsLoader(), schema: docsSchema() }) };
`;

export const starlight: Generator = {
  name: 'starlight',
  version: VERSION,
  install: () => installFromNpm('starlight', VERSION, ['@astrojs/starlight'], ['astro']),
  files: {
    'package.json': '{"type": "module", "dependencies": {"@astrojs/starlight": "*", "astro": "*"}}',
    'astro.config.mjs': SETTINGS,
    'src/content.config.ts': COLLECTIONS,
    [`src/content/docs/${IMAGE.file}`]: IMAGE.source,
    ...sourcesOf(
      (name) => `src/content/docs/${name}.mdx`,
      (page) => markdownPage(page, dialect, `---\ntitle: ${page.title}\n---\n\n${IMPORTS}`),
    ),
  },
  commands: [['astro', 'build']],
  pathOf: (name) => (name === 'index' ? 'dist/index.html' : `dist/${name}/index.html`),
};
