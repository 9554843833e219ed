import { asTabs, type Dialect, type Marks, type Page, writeBlocks, writeText } from '../blocks.ts';
import { IMAGE } from '../manual.ts';

export const fenced = (info: string, code: string): string => `\`\`\`${info}\n${code}\n\`\`\``;

/** GitHub's Markdown. What it has no syntax for is written as it would be by hand. */
export function markdownDialect(marks: Marks = {}): Dialect {
  const text = (words: string): string =>
    writeText(words, { link: (label, page) => `[${label}](${page}.md)`, ...marks });
  const row = (cells: string[]): string => `| ${cells.map(text).join(' | ')} |`;
  return {
    text: (block) => text(block.text),
    heading: (block) => `${'#'.repeat(block.level)} ${block.text}`,
    list: ({ items, ordered }) => items.map((item) => `${ordered ? '1.' : '-'} ${text(item)}`).join('\n'),
    tasks: ({ items }) => items.map(([done, item]) => `- [${done ? 'x' : ' '}] ${text(item)}`).join('\n'),
    quote: (block) => `> ${text(block.text)}`,
    code: ({ language, code, title }) => (title ? `**${title}**\n\n` : '') + fenced(language, code),
    codeGroup: asTabs,
    tabs: ({ tabs }, write) => tabs.map(([name, body]) => `**${name}**\n\n${write(body)}`).join('\n\n'),
    callout: ({ title, body }, write) => `**${title}**\n\n${write(body)}`.replace(/^/gm, '> '),
    fold: ({ title, body }, write) => `<details>\n<summary>${title}</summary>\n\n${write(body)}\n\n</details>`,
    table: ({ rows: [head = [], ...rows] }) => [head, head.map(() => '---'), ...rows].map(row).join('\n'),
    formula: ({ tex }) => `$$\n${tex}\n$$`,
    image: ({ description }) => `![${description}](./${IMAGE.file})`,
    terms: ({ terms }) => terms.map(([term, meaning]) => `- **${term}**: ${text(meaning)}`).join('\n'),
  };
}

export const definitionList: Dialect['terms'] = ({ terms }) =>
  terms.map(([term, meaning]) => `${term}\n:   ${meaning}`).join('\n\n');

export function markdownPage(page: Page, dialect: Dialect, head = `# ${page.title}`): string {
  const notes = page.footnotes.map((note, i) => `[^${i + 1}]: ${note}`);
  return [head, writeBlocks(page.body, dialect), ...notes].join('\n\n');
}
