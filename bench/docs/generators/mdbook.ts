import { installFromCondaForge } from '../../crawlers/install.ts';
import type { Dialect } from '../blocks.ts';
import { IMAGE, PAGES, SITE_NAME } from '../manual.ts';
import { type Generator, sourcesOf } from '../site.ts';
import { definitionList, markdownDialect, markdownPage } from './markdown.ts';

const VERSION = '0.5.2';

const escaped = (tex: string): string => tex.replace(/[\\_]/g, '\\$&');
const dialect: Dialect = {
  ...markdownDialect({ math: (tex) => escaped(`\\(${tex}\\)`) }),
  formula: ({ tex }) => escaped(`\\[${tex}\\]`),
  terms: definitionList,
};

export const mdbook: Generator = {
  name: 'mdbook',
  version: VERSION,
  install: () => installFromCondaForge(`mdbook-${VERSION}`, [`mdbook=${VERSION}`]),
  files: {
    'book.toml': `[book]\ntitle = "${SITE_NAME}"\n[output.html]\nmathjax-support = true\n`,
    'src/SUMMARY.md': PAGES.map(({ name, title }) => `- [${title}](${name}.md)`).join('\n'),
    [`src/${IMAGE.file}`]: IMAGE.source,
    ...sourcesOf(
      (name) => `src/${name}.md`,
      (page) => markdownPage(page, dialect),
    ),
  },
  commands: [['mdbook', 'build']],
  pathOf: (name) => `book/${name}.html`,
};
