// What robots.txt says of a URL. Pure, and shared with /check.

import type { RobotsRules } from '../robots/rules.ts';
import { withoutRoute } from '../url/route.ts';
import type { Options } from './options.ts';
import type { Refusal } from './states.ts';

export function refuseByRobots(rules: RobotsRules, link: string, options: Options): Refusal | null {
  const url = withoutRoute(link);
  const line = rules.forbids(url, options.robotsMatch);
  if (line !== null) return { reason: 'robots', detail: `robots.txt forbids it: "${line}".` };
  const { crawlDelayMs } = rules;
  if (crawlDelayMs !== null && crawlDelayMs > options.maxCrawlDelayMs) {
    const detail = `robots.txt asks for "Crawl-delay: ${crawlDelayMs / 1000}", and maxCrawlDelayMs is ${options.maxCrawlDelayMs}.`;
    return { reason: 'crawl-delay-too-long', detail };
  }
  const refused = options.purposes.find((purpose) => rules.signalsFor(url)?.[purpose] === false);
  return refused
    ? { reason: 'content-signal', detail: `robots.txt refuses this use: "Content-Signal: ${refused}=no".` }
    : null;
}
