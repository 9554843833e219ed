import type { VNode } from 'preact';
import { useQuery } from '../state/query.ts';
import { address, crawlAddress, go, type Parameters, useTitle } from '../state/route.ts';
import { api } from '../state/session.ts';
import { QueryForm } from '../ui/form.tsx';
import { Card } from '../ui/parts.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { useCrawlNames } from './crawl-names.ts';
import { Hits, rangeFrom } from './hits.tsx';

function Results({ q, from }: { q: string; from: string | undefined }): VNode {
  const hits = useQuery(`${from} ${q}`, () => api().searchAll(q, rangeFrom(from)));
  const nameById = useCrawlNames(hits.data?.map(({ crawl }) => crawl) ?? []);
  const source = (crawl: string): VNode => (
    <p class="muted small">
      In <a href={crawlAddress(crawl, 'search', { q })}>{nameById(crawl)}</a>
    </p>
  );
  return (
    <Loaded query={hits}>
      {(found) => (
        <>
          {found.length === 0 && (
            <Empty icon="search" title="Nothing was found">
              Every word must occur in a page, and its crawl must have search turned on.
            </Empty>
          )}
          <Hits found={found} from={from} addressOf={(from) => address('search', { q, from })} under={source} />
        </>
      )}
    </Loaded>
  );
}

export function SearchAll({ query: { q, from } }: { query: Parameters }): VNode {
  useTitle(q, 'Search');
  return (
    <div class="stack">
      <h1>Search</h1>
      <Card
        title="All crawls"
        hint="Those that have search turned on. Put words in double quotes to find them together."
      >
        <QueryForm label="Words to find" value={q} verb="Search" onAsk={(q) => go(address('search', { q }))} />
        {q && <Results q={q} from={from} />}
      </Card>
    </div>
  );
}
