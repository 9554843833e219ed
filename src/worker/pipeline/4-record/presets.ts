// Keeps the list of the applications that a crawl has met, and adds the URLs that their presets ask for.

import type { Result } from '../../../core/crawl/messages.ts';
import { appsOf } from '../../../core/crawl/records.ts';
import { levelOf } from '../../../core/crawl/tiers.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { urlOf } from '../../../core/crawl/url-records.ts';
import { appAt, companionsOf, entriesOf } from '../../../core/traps/apps.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import type { Candidate } from '../1-admit/admit.ts';

const MAX_APPS = 200;

/** Call it before the result's links are admitted, so that the preset judges them too. */
export function applyPreset(
  { crawl }: CrawlTransaction,
  row: UrlRecord,
  { app: met, reason, state }: Result,
): Candidate[] {
  if (met && crawl.apps.length < MAX_APPS && !crawl.apps.some(({ base }) => base === met.base))
    crawl.apps.push({ ...met });
  const url = urlOf(row);
  const apps = appsOf(crawl);
  const app = met ? apps.find(({ base }) => base === met.base) : appAt(apps, url);
  if (!app || state === 'returned') return [];

  const isEntry = entriesOf(app).includes(url);
  if (isEntry) {
    const entry = url.slice(app.base.length);
    const others = app.forbidden?.filter((each) => each !== entry) ?? [];
    app.forbidden = reason === 'robots' ? [...others, entry] : others;
  }
  const wanted = [...(met || isEntry ? entriesOf(app) : []), ...companionsOf(app, url)];
  return wanted.map((each) => ({ url: each, depth: row.depth + 1, level: levelOf(row.tier), referrer: url }));
}
