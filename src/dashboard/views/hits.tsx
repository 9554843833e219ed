// What the search of one crawl and the search of all share.
import type { ComponentChildren, VNode } from 'preact';
import type { SearchHit } from '../../client/index.ts';
import { piecesOf } from '../../client/snippet.ts';
import { Pager } from '../ui/pager.tsx';
import { PageLink } from '../ui/parts.tsx';

const HITS_SHOWN = 20;

/** One more than is shown tells whether there is a next page. */
export const rangeFrom = (from: string | undefined): { offset: number; limit: number } => ({
  offset: Number(from) || 0,
  limit: HITS_SHOWN + 1,
});

const matchesOf = (hit: SearchHit): string =>
  [...new Set(piecesOf(hit).flatMap(({ text, isMatch }) => (isMatch ? text : [])))].join('\n');

interface HitsProps {
  /** The answer for `rangeFrom(from)`. */
  found: (SearchHit & { crawl: string })[];
  from: string | undefined;
  addressOf(from: string | undefined): string;
  under?(crawl: string): ComponentChildren;
}

export function Hits({ found, from, addressOf, under }: HitsProps): VNode {
  const next = found.length > HITS_SHOWN ? String(rangeFrom(from).offset + HITS_SHOWN) : null;
  return (
    <>
      <ol class="hits">
        {found.slice(0, HITS_SHOWN).map((hit) => (
          <li key={hit.crawl + hit.url}>
            <PageLink id={hit.crawl} url={hit.url} title={hit.title} find={matchesOf(hit)} />
            <p dir="auto">
              {piecesOf(hit).map(({ text, isMatch }, place) => (isMatch ? <mark key={place}>{text}</mark> : text))}
            </p>
            {under?.(hit.crawl)}
          </li>
        ))}
      </ol>
      <Pager cursor={from} next={next} addressOf={addressOf} />
    </>
  );
}
