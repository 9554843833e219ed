import { join } from 'node:path';
import { runProgram } from '../program.ts';
import type { Crawler } from './crawler.ts';
import { installFromCondaForge } from './install.ts';
import { scripted } from './peer.ts';

/** 2.14.2 goes past CONCURRENT_REQUESTS_PER_DOMAIN when there is no delay. */
const VERSION = '2.13.4';
/** It does not load with Twisted 26. */
const PACKAGES = [`scrapy=${VERSION}`, 'twisted<26', 'uvloop'];

const versionIn = async (python: string): Promise<string> =>
  (await runProgram(python, ['-c', 'import scrapy; print(scrapy.__version__)'], { limitSeconds: 60 })).trim();

async function findScrapy(): Promise<{ python: string; version: string }> {
  const installed = await versionIn('python3').catch(() => undefined);
  if (installed) return { python: 'python3', version: installed };
  const python = join(await installFromCondaForge(`scrapy-${VERSION}`, PACKAGES), 'bin/python');
  return { python, version: await versionIn(python) };
}

const variant = (name: string, filtered: boolean): Crawler => ({
  name,
  async prepare() {
    const { python, version } = await findScrapy();
    return { version, crawl: scripted(python, 'scrapy_crawl.py', { filtered }) };
  },
});

export const scrapy = variant('scrapy', false);
/** With hand-written code in place of `LinkExtractor`. */
export const scrapyFiltered = variant('scrapy-filtered', true);
