// Scores the main text against labelled articles: node bench/extraction/score.ts FOLDER [--pages]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type ContentForm, mainContent } from '../../src/core/extract/main-content.ts';
import { readArticles } from './articles.ts';
import { overall, type PageScore, scorePage } from './shingles.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { pages: { type: 'boolean' } } });
const [folder] = positionals;
if (!folder || !existsSync(join(folder, 'ground-truth.json'))) {
  console.error('Usage: node bench/extraction/score.ts FOLDER [--pages]\nFOLDER holds ground-truth.json and html/.');
  process.exit(2);
}

const articles = readArticles(folder);
const scores = articles.map(({ page, expected }) => scorePage(mainContent(page, 'text') ?? '', expected));

function report(label: string, some: PageScore[]): void {
  const { f1, precision, recall } = overall(some);
  console.log(`F1 ${f1.toFixed(3)}  precision ${precision.toFixed(3)}  recall ${recall.toFixed(3)}  ${label}`);
}

function reportTime(form: ContentForm): void {
  const times = articles.map(({ page }) => {
    const start = performance.now();
    mainContent(page, form);
    return performance.now() - start;
  });
  times.sort((a, b) => a - b);
  console.log(
    `${form}: median ${times[times.length >> 1]?.toFixed(1)} ms a page, slowest ${times.at(-1)?.toFixed(1)} ms`,
  );
}

if (values.pages)
  for (const [i, { id, page }] of articles.entries()) report(`${id} ${page.url}`, scores.slice(i, i + 1));
report(
  '1st, 3rd, 5th... page by id',
  scores.filter((_, i) => i % 2 === 0),
);
report(
  '2nd, 4th, 6th... page by id',
  scores.filter((_, i) => i % 2 === 1),
);
report(`all ${scores.length} pages`, scores);
reportTime('text');
reportTime('markdown');
