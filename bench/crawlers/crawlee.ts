import { findBrowser } from '../../src/laptop/local/find-browser.ts';
import type { Crawler } from './crawler.ts';
import { installFromNpm } from './install.ts';
import { scripted } from './peer.ts';

const VERSION = '3.18.1';
const PLAYWRIGHT = 'playwright@1.66.1';

const variant = (name: string, filtered: boolean): Crawler => ({
  name,
  async prepare() {
    const packages = await installFromNpm('crawlee', VERSION, ['@crawlee/cheerio']);
    return { version: VERSION, crawl: scripted(process.execPath, 'crawlee.js', { packages, filtered }) };
  },
});

export const crawlee = variant('crawlee', false);
/** With hand-written code in place of `enqueueLinks`. */
export const crawleeFiltered = variant('crawlee-filtered', true);

export const crawleeAdaptive: Crawler = {
  name: 'crawlee-adaptive',
  onlyIfNamed: true,
  async prepare() {
    const packages = await installFromNpm('crawlee-adaptive', VERSION, ['@crawlee/playwright'], [PLAYWRIGHT]);
    const extras = { packages, executablePath: findBrowser() };
    return { version: VERSION, crawl: scripted(process.execPath, 'crawlee-adaptive.js', extras) };
  },
};
