// Scores the text of PDFs against pdftotext's: node bench/documents/main.ts [--tuning] [--words]
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { readDocument } from '../../src/core/documents/read-document.ts';
import { mainContent } from '../../src/core/extract/main-content.ts';
import { debianPackage } from '../debian.ts';
import { describeMachine, messageOf, withScratchFolder } from '../machine.ts';
import { runProgram } from '../program.ts';
import { SAMPLES, type Sample } from './files.ts';

const TARGET = 0.98;
const WORDS_SHOWN = 40;
/** Chinese and Japanese have no spaces, so each of their characters counts as a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;

const { values } = parseArgs({ options: { tuning: { type: 'boolean' }, words: { type: 'boolean' } } });

const total = { words: 0, lost: 0 };

const wordsIn = (text: string): string[] => text.normalize('NFKC').toLowerCase().match(WORD) ?? [];
const pairsIn = (words: string[]): string[] => words.slice(1).map((word, at) => `${words[at]} ${word}`);
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** A word that is wanted three times must be found three times. */
function missing(wanted: string[], found: string[]): string[] {
  const stock = Map.groupBy(found, (word) => word);
  return wanted.filter((word) => stock.get(word)?.pop() === undefined);
}

async function timed<Result>(work: () => Promise<Result>): Promise<[Result, string]> {
  const start = performance.now();
  return [await work(), `${((performance.now() - start) / 1000).toFixed(2)} s`];
}

async function score(sample: Sample, folder: string): Promise<string> {
  const packed = readFileSync(join(await debianPackage(sample.debianPackage), 'usr/share', sample.path));
  const bytes = sample.path.endsWith('.gz') ? gunzipSync(packed) : packed;
  writeFileSync(join(folder, 'file.pdf'), bytes);
  const [, theirTime] = await timed(() => runProgram('pdftotext', ['file.pdf'], { cwd: folder, limitSeconds: 120 }));
  const [reading, ourTime] = await timed(() => readDocument({ type: 'application/pdf' }, bytes));
  const body = Buffer.from('html' in reading ? reading.html : '');
  const page = { url: 'https://example.com/', body, type: 'text/html', typeHeader: 'text/html; charset=utf-8' };
  const ours = wordsIn(mainContent({ ...page, isWhole: true }, 'index') ?? '');
  const theirs = wordsIn(readFileSync(join(folder, 'file.txt'), 'utf8'));
  const lost = missing(theirs, ours);
  const kept = 1 - lost.length / theirs.length;
  const inOrder = 1 - missing(pairsIn(theirs), pairsIn(ours)).length / (theirs.length - 1);
  total.words += theirs.length;
  total.lost += lost.length;
  const commonest = [...Map.groupBy(lost, (word) => word)].sort((a, b) => b[1].length - a[1].length);
  const shown = commonest.slice(0, WORDS_SHOWN).map(([word, times]) => `${word}×${times.length}`);
  const row = [theirs.length, percent(kept), percent(inOrder), ourTime, theirTime].join(' | ');
  return `${row} |${values.words ? `\n  lost: ${shown.join(' ')}` : ''}`;
}

console.log(
  `${describeMachine()}\n\n| File | Held out | Words | Kept | Pairs | Time | pdftotext |\n${'|---'.repeat(7)}|`,
);
await withScratchFolder(async (folder) => {
  for (const sample of SAMPLES.filter(({ isHeldOut }) => !(values.tuning && isHeldOut))) {
    const result = await score(sample, folder).catch((error: unknown) => {
      process.exitCode = 1;
      return `not run: ${messageOf(error)} |`;
    });
    console.log(`| ${sample.name} | ${sample.isHeldOut ? 'yes' : 'no'} | ${result}`);
  }
});
const kept = 1 - total.lost / total.words;
console.log(`| All | | ${total.words} | ${percent(kept)} | | | |`);
if (!(kept >= TARGET)) process.exitCode = 1;
