// `--out DIR/`: a crawl as Markdown files.
import { accessSync, constants, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { formatCount } from '../../client/format.ts';
import type { Client, Page, PageWith } from '../../client/index.ts';
import { UsageError } from './exit.ts';
import { Mirror, type Outcome } from './mirror.ts';
import { hasMetWall } from './summary.ts';
import { printable, warn } from './terminal.ts';

const EDITS_SHOWN = 10;
/** A new crawl that meets a wall finds no more than its sign-in form or notice, and what that links to. */
const WALL_PAGES = 5;
/** Nothing that differs from one fetch to the next, or every file would change in every round. */
const FRONT_MATTER = ['url', 'title', 'description', 'language', 'canonical', 'noindex', 'truncated'] as const;
const GONE = new Set([404, 410]);
/** Reasons for skipping that say nothing about the page. */
const UNREACHED = new Set([
  'robots-unreachable',
  'host-blocked',
  'depth-limit',
  'page-limit',
  'time-limit',
  'cancelled',
]);

export type FolderTally = Record<Outcome['fate'], number>;

/** The folder need not exist, but must be one that can be made. */
export function checkFolder(path: string): void {
  try {
    let nearest = resolve(path);
    while (!statSync(nearest, { throwIfNoEntry: false })) nearest = dirname(nearest);
    if (!statSync(nearest).isDirectory()) throw new Error('it is not a folder');
    accessSync(nearest, constants.W_OK);
  } catch (error) {
    throw new UsageError(`cannot write ${path}: ${(error as Error).message}`);
  }
}

/** JSON is YAML, once the characters that YAML forbids are escaped or replaced. */
const yamlOf = (value: unknown): string => printable(JSON.stringify(value)).replace(/[\uFFFE\uFFFF]/g, '\uFFFD');

export function markdownFileOf(page: PageWith<'markdown'>): string {
  const fields = FRONT_MATTER.filter((name) => page[name]).map((name) => `${name}: ${yamlOf(page[name])}\n`);
  return `---\n${fields.join('')}---\n\n${page.markdown?.trimEnd()}\n`;
}

/** Whether a page with no content may well have some when it is next tried. */
function mayReturn({ state, reason, httpStatus }: Page): boolean {
  return state === 'queued' || (state === 'failed' ? !GONE.has(httpStatus ?? 0) : UNREACHED.has(reason ?? ''));
}

export async function saveFolder(
  client: Client,
  id: string,
  folder: string,
  indexable?: boolean,
): Promise<FolderTally> {
  const { status, stopReason, counts } = await client.getCrawl(id);
  const tally: FolderTally = { written: 0, unchanged: 0, removed: 0, edited: 0 };
  const note = (outcome: Outcome | null): void => {
    if (!outcome) return;
    const { path, fate } = outcome;
    if (++tally[fate] <= EDITS_SHOWN && fate === 'edited')
      warn(`Left ${join(folder, path)} as it is, since it was changed after it was written.`);
  };
  // A crawl that is unfinished, or found the site down or behind a wall, does not show what is gone.
  const mayRemove = status === 'completed' && counts.fetched > 0 && !hasMetWall({ stopReason });
  let isWhole = stopReason === 'exhausted';
  const mirror = new Mirror(folder);
  try {
    for await (const page of client.pagesWith(id, 'markdown', { indexable })) {
      if (page.markdown !== null) note(mirror.put(page.url, markdownFileOf(page)));
      // Other files' pages may lie behind one that was read before and could not be now.
      else if (mayReturn(page)) isWhole = !mirror.keep(page.url) && isWhole;
      else if (mayRemove) note(mirror.remove(page.url));
    }
    const rest = mayRemove && isWhole && counts.fetched <= WALL_PAGES ? mirror.countTheRest() : 0;
    if (rest > Math.max(2, counts.fetched))
      warn(
        `Kept ${formatCount(rest)} files that this crawl did not find, since it has so few pages. If they are gone, delete them.`,
      );
    else if (mayRemove && isWhole) for (const outcome of mirror.removeTheRest()) note(outcome);
  } finally {
    mirror.close();
  }
  const fates = Object.entries(tally).filter(([fate, count]) => count > 0 || fate === 'written');
  warn(`Markdown files: ${fates.map(([fate, count]) => `${formatCount(count)} ${fate}`).join(', ')}.`);
  return tally;
}
