import type { z } from 'zod';
import { refuseUnsafe, withBasicLogins } from '../../core/crawl/logins.ts';
import { type checkSchema, DEFAULT_OPTIONS, type Options } from '../../core/crawl/options.ts';
import type { CheckResult } from '../../core/crawl/resources.ts';
import { refuseByRobots } from '../../core/crawl/robots-gate.ts';
import { UrlRules } from '../../core/crawl/rules.ts';
import { type Seed, vetSeeds } from '../../core/crawl/seeds.ts';
import type { Refusal } from '../../core/crawl/states.ts';
import { decodeRobots, MAX_ROBOTS_BYTES } from '../../core/robots/decode.ts';
import { parseRobots } from '../../core/robots/rules.ts';
import { dedupeKey } from '../../core/url/key.ts';
import { normalizeSeed, normalizeUrl } from '../../core/url/normalize.ts';
import { originOf } from '../../core/url/parts.ts';
import { Roots, rootOf } from '../../core/url/scope.ts';

/** With no seeds there is no scope, and the URL is judged as a link that could lead anywhere. */
function refuseByOptions(url: string, options: Options, seeds: Seed[] | undefined): Refusal | null {
  const scope = seeds ? options.scope : 'any';
  const isSeed = seeds?.some((seed) => dedupeKey(seed.url, options.dedupe) === dedupeKey(url, options.dedupe));
  if (isSeed) return null;
  const roots = new Roots(
    scope,
    seeds?.map((seed) => rootOf(seed.url, scope, true)),
  );
  const origins = (seeds ?? [{ url }]).map((seed) => originOf(seed.url));
  const logins = { options, basicLogins: withBasicLogins(undefined, seeds ?? []) };
  return new UrlRules(options).refuseLink(url, roots) ?? refuseUnsafe(logins, origins, url);
}

export function checkUrl({ url: given, base, robotsTxt, seeds, ...rest }: z.output<typeof checkSchema>): CheckResult {
  const normalized = base === undefined ? normalizeSeed(given) : normalizeUrl(given, base);
  if (normalized.url === null) return { ...normalized, key: null, allowed: false };
  const { url } = normalized;
  const options = { ...DEFAULT_OPTIONS, ...rest };
  const robots = parseRobots(
    decodeRobots(Buffer.from(robotsTxt ?? '').subarray(0, MAX_ROBOTS_BYTES)),
    originOf(url),
    options.userAgent,
  );
  const refusal =
    refuseByOptions(url, options, seeds?.length ? vetSeeds(seeds).seeds : undefined) ??
    refuseByRobots(robots, url, options);
  return {
    url,
    key: dedupeKey(url, options.dedupe),
    allowed: !refusal,
    reason: refusal?.reason ?? null,
    detail: refusal?.detail ?? null,
  };
}
