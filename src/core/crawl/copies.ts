import { isEligible } from './indexable.ts';
import type { UrlRecord } from './url-records.ts';

/**
 * The original among copies: one that can be indexed, then the one that most of them name as canonical, then the earliest.
 * `keyOf` gives a URL's dedup key.
 */
export function originalAmong(copies: UrlRecord[], keyOf: (url: string) => string): UrlRecord | undefined {
  const votes = Map.groupBy(
    copies.flatMap(({ page }) => page.stored?.content.canonical ?? []),
    keyOf,
  );
  const eligibility = ({ page }: UrlRecord): number => Number(isEligible(page));
  const votesFor = ({ key }: UrlRecord): number => votes.get(key)?.length ?? 0;
  return copies.toSorted((a, b) => eligibility(b) - eligibility(a) || votesFor(b) - votesFor(a) || a.seq - b.seq)[0];
}
