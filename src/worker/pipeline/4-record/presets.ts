// Keeps the list of the applications that a crawl has met, and adds the URLs that their presets ask for.

import type { Result } from '../../../core/crawl/messages.ts';
import { appsOf, type CrawlRecord } from '../../../core/crawl/records.ts';
import { levelOf } from '../../../core/crawl/tiers.ts';
import type { UrlRecord } from '../../../core/crawl/url-records.ts';
import { urlOf } from '../../../core/crawl/url-records.ts';
import { type App, companionsOf, entriesOf, installationAt } from '../../../core/traps/apps.ts';
import { normalizeUrl } from '../../../core/url/normalize.ts';
import type { CrawlTransaction } from '../../transaction/transaction.ts';
import type { Candidate } from '../1-admit/admit.ts';

const MAX_APPS = 200;

function noteApp(crawl: CrawlRecord, met: App): void {
  if (crawl.keepsFirstPresets && met.preset !== 'redmine') return;
  const known = crawl.apps.find(({ base }) => base === met.base);
  if (known?.preset === met.preset) known.pageBase ??= met.pageBase;
  else if (!known && crawl.apps.length < MAX_APPS) crawl.apps.push({ ...met });
}

/** Call it before the page's links are admitted, so that the preset judges them too. */
export function applyPreset(
  { crawl, rules }: CrawlTransaction,
  row: UrlRecord,
  { app: met, reason, state }: Pick<Result, 'app' | 'reason' | 'state'>,
): Candidate[] {
  if (met) noteApp(crawl, met);
  if (crawl.apps.length === 0 || state === 'returned') return [];
  const url = urlOf(row);
  const all = appsOf(crawl);
  const installation = met ? all.find(({ app }) => app.base === met.base) : installationAt(all, url);
  if (!installation) return [];

  const { app } = installation;
  const isEntry = entriesOf(installation).includes(url);
  if (isEntry) {
    const entry = url.slice(app.base.length);
    const others = app.forbidden?.filter((each) => each !== entry) ?? [];
    app.forbidden = reason === 'robots' ? [...others, entry] : others;
  }
  const companions = state === 'fetched' && rules.kindOf(url) !== 'skip' ? companionsOf(installation, url) : [];
  const wanted = [...(met || isEntry ? entriesOf(installation) : []), ...companions];
  return wanted.flatMap((each) => {
    const link = normalizeUrl(each).url;
    return link?.startsWith(app.base)
      ? { url: link, depth: row.depth + 1, level: levelOf(row.tier), referrer: url }
      : [];
  });
}
