// How a peer is run, and how what it kept is checked.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runProgram } from '../program.ts';
import type { Sites } from '../sites/sites.ts';
import type { Job, ReadyCrawler } from './crawler.ts';

/** Gives a stored body; `true` for a page that was visited by a crawler that stores nothing. */
export type Kept = (url: string) => Buffer | true | undefined;

/** A line of the `rows.jsonl` that a script writes. The range is in its file `bodies`. */
interface Row {
  url: string;
  range?: [start: number, end: number];
}

/** Counts the sites' pages that a peer kept. Throws if a body differs from what was served. */
export function countKept({ origins, content }: Sites, kept: Kept): number {
  let count = 0;
  for (const [host, origin] of origins.entries()) {
    for (const path of content.paths) {
      const body = kept(origin + path);
      if (!body) continue;
      if (body !== true && !(content.isTextOf?.(path, String(body)) ?? content.body(host, path)?.equals(body))) {
        throw new Error(`the stored body of ${origin + path} is not what was served`);
      }
      count++;
    }
  }
  return count;
}

/**
 * Crawls with a file of scripts/. It runs in the scratch folder, takes the job as JSON with `extras` added, writes
 * `rows.jsonl` and `bodies`, and prints the time at which it was done, so that shutting down is not charged to it.
 */
export function scripted(interpreter: string, script: string, extras: object): ReadyCrawler['crawl'] {
  const file = fileURLToPath(new URL(`scripts/${script}`, import.meta.url));
  return async ({ delayMs, concurrency, limitSeconds, sites: { latencyMs } }: Job, sites, cwd) => {
    const job = JSON.stringify({ seeds: sites.seeds, delayMs, latencyMs, concurrency, ...extras });
    const env = { ...process.env, no_proxy: '*', NO_PROXY: '*' };
    const output = await runProgram(interpreter, [file, job], { cwd, env, limitSeconds });
    const endedAt = Number(/^ended at (\d+)$/m.exec(output)?.[1]);
    if (!endedAt) throw new Error(`${script} stopped before the end of its crawl`);
    return { endedAt, pagesKept: countKept(sites, readKept(cwd)) };
  };
}

function readKept(folder: string): Kept {
  const lines = readFileSync(join(folder, 'rows.jsonl'), 'utf8').split('\n').filter(Boolean);
  const rows = new Map(lines.map((line): Row => JSON.parse(line)).map((row) => [row.url.split('#')[0], row]));
  let bodies: Buffer | undefined;
  return (url) => {
    const row = rows.get(url);
    if (!row?.range) return row && true;
    bodies ??= readFileSync(join(folder, 'bodies'));
    return bodies.subarray(...row.range);
  };
}
