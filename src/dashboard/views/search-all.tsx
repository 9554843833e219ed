import type { VNode } from 'preact';
import type { CrawlHit } from '../../client/index.ts';
import { useQuery } from '../state/query.ts';
import { address, crawlAddress, go, type Parameters, useTitle } from '../state/route.ts';
import { api } from '../state/session.ts';
import { Form, QueryInput } from '../ui/form.tsx';
import { Pager } from '../ui/pager.tsx';
import { Card } from '../ui/parts.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { HITS_SHOWN, Hit } from './crawl/search.tsx';
import { useCrawlNames } from './crawl-names.ts';

function Hits({ hits, q }: { hits: CrawlHit[]; q: string }): VNode {
  const nameById = useCrawlNames(hits.map(({ crawl }) => crawl));
  return (
    <ol class="hits">
      {hits.map((hit) => (
        <li key={hit.crawl + hit.url}>
          <Hit id={hit.crawl} hit={hit} />
          <p class="muted small">
            In <a href={crawlAddress(hit.crawl, 'search', { q })}>{nameById(hit.crawl)}</a>
          </p>
        </li>
      ))}
    </ol>
  );
}

function Results({ q, cursor }: { q: string; cursor: string | undefined }): VNode {
  const offset = Number(cursor) || 0;
  const hits = useQuery(`${offset} ${q}`, () => api().searchAll(q, { offset, limit: HITS_SHOWN + 1 }));
  return (
    <Loaded query={hits}>
      {(found) => (
        <>
          {found.length === 0 && (
            <Empty icon="search" title="Nothing was found">
              Every word must occur in a page, and its crawl must have search turned on.
            </Empty>
          )}
          <Hits hits={found.slice(0, HITS_SHOWN)} q={q} />
          <Pager
            cursor={cursor}
            next={found.length > HITS_SHOWN ? String(offset + HITS_SHOWN) : null}
            addressOf={(from) => address('search', { q, from })}
          />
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
        <Form class="toolbar" onSubmit={(values) => go(address('search', { q: values.q?.trim() }))}>
          <QueryInput name="q" label="Words to find" value={q} />
          <button type="submit" class="button primary">
            Search
          </button>
        </Form>
        {q && <Results q={q} cursor={from} />}
      </Card>
    </div>
  );
}
