// Scores the Markdown of a manual against its source: node bench/docs/main.ts [GENERATOR...] [--words]
import { parseArgs } from 'node:util';
import { mainContent } from '../../src/core/extract/main-content.ts';
import { messageOf } from '../machine.ts';
import { GENERATORS } from './generators/index.ts';
import { PAGES } from './manual.ts';
import { buildSite, type Generator } from './site.ts';
import { compare, markdownWords, sourceWords } from './words.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { words: { type: 'boolean' } } });
const names = GENERATORS.map(({ name }) => name);
if (positionals.some((name) => !names.includes(name))) {
  console.error(`Usage: npm run bench:docs -- [GENERATOR...] [--words]\nGenerators: ${names.join(', ')}`);
  process.exit(2);
}

const percent = (part: number, whole: number): string => `${((100 * part) / (whole || 1)).toFixed(1)}%`.padStart(6);

async function score(generator: Generator): Promise<string> {
  const htmlOf = await buildSite(generator);
  const total = { source: 0, found: 0, lost: 0, clutter: 0 };
  let details = '';
  for (const page of PAGES) {
    const stored = { url: `https://example.com/${page.name}`, body: htmlOf(page), type: 'text/html' };
    const [source, found] = [sourceWords(page), markdownWords(mainContent(stored, 'markdown') ?? '')];
    const { lost, clutter } = compare(source, found);
    total.source += source.length;
    total.found += found.length;
    total.lost += lost.length;
    total.clutter += clutter.length;
    if (lost.length > 0) details += `\n  ${page.name} lost: ${lost.join(' ')}`;
    if (clutter.length > 0) details += `\n  ${page.name} clutter: ${clutter.join(' ')}`;
  }
  const kept = `kept ${percent(total.source - total.lost, total.source)} of ${total.source} words`;
  return `${kept}  clutter ${percent(total.clutter, total.found)}${values.words ? details : ''}`;
}

for (const generator of GENERATORS) {
  if (positionals.length > 0 && !positionals.includes(generator.name)) continue;
  const result = await score(generator).catch((error: unknown) => {
    process.exitCode = 1;
    return `not run: ${messageOf(error)}`;
  });
  console.log(`${generator.name} ${generator.version}`.padEnd(24) + result);
}
