import { installFromCondaForge } from '../../crawlers/install.ts';
import { type Dialect, indent } from '../blocks.ts';
import { IMAGE, SITE_NAME } from '../manual.ts';
import { type Generator, sourcesOf } from '../site.ts';
import { definitionList, fenced, markdownDialect, markdownPage } from './markdown.ts';

const VERSION = '9.7.6';

const dialect: Dialect = {
  ...markdownDialect({ sub: (inner) => `~${inner}~`, sup: (inner) => `^${inner}^` }),
  code: ({ language, code, title, numbered }) =>
    fenced(`${language}${title ? ` title="${title}"` : ''}${numbered ? ' linenums="1"' : ''}`, code),
  tabs: ({ tabs }, write) => tabs.map(([name, body]) => `=== "${name}"\n\n${indent(write(body), 4)}`).join('\n\n'),
  callout: ({ level, title, body }, write) => `!!! ${level} "${title}"\n\n${indent(write(body), 4)}`,
  fold: ({ title, body }, write) => `??? question "${title}"\n\n${indent(write(body), 4)}`,
  terms: definitionList,
};

const SETTINGS = `site_name: ${SITE_NAME}
copyright: Made by the harbour office
repo_url: https://example.com/tidewatch
edit_uri: edit/main/docs/
theme:
  name: material
  features: [navigation.tabs, navigation.footer, navigation.top, content.code.copy, content.action.edit]
markdown_extensions:
  - admonition
  - def_list
  - footnotes
  - toc: { permalink: true }
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.caret
  - pymdownx.details
  - pymdownx.highlight: { anchor_linenums: true, line_spans: __span, pygments_lang_class: true }
  - pymdownx.superfences
  - pymdownx.tabbed: { alternate_style: true }
  - pymdownx.tasklist: { custom_checkbox: true }
  - pymdownx.tilde
`;

export const mkdocsMaterial: Generator = {
  name: 'mkdocs-material',
  version: VERSION,
  install: () => installFromCondaForge(`mkdocs-material-${VERSION}`, [`mkdocs-material=${VERSION}`]),
  files: {
    'mkdocs.yml': SETTINGS,
    [`docs/${IMAGE.file}`]: IMAGE.source,
    ...sourcesOf(
      (name) => `docs/${name}.md`,
      (page) => markdownPage(page, dialect),
    ),
  },
  commands: [['mkdocs', 'build', '--no-directory-urls']],
  pathOf: (name) => `site/${name}.html`,
};
