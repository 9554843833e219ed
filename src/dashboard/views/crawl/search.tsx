import type { VNode } from 'preact';
import type { Crawl, SearchHit } from '../../../client/index.ts';
import { piecesOf } from '../../../client/snippet.ts';
import { useRights } from '../../state/access.ts';
import { useAction } from '../../state/action.ts';
import { following, isLive } from '../../state/pace.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress, go } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { Form, QueryInput } from '../../ui/form.tsx';
import { Pager } from '../../ui/pager.tsx';
import { Card, PageLink } from '../../ui/parts.tsx';
import { Empty, Loaded, Refusal } from '../../ui/states.tsx';
import type { ViewProps } from './props.ts';

export const HITS_SHOWN = 20;

const matchesOf = (hit: SearchHit): string =>
  [...new Set(piecesOf(hit).flatMap(({ text, isMatch }) => (isMatch ? text : [])))].join('\n');

export function Hit({ id, hit }: { id: string; hit: SearchHit }): VNode {
  return (
    <>
      <PageLink id={id} url={hit.url} title={hit.title} find={matchesOf(hit)} />
      <p dir="auto">
        {piecesOf(hit).map(({ text, isMatch }, place) => (isMatch ? <mark key={place}>{text}</mark> : text))}
      </p>
    </>
  );
}

function Results({ crawl, q, cursor }: { crawl: Crawl; q: string; cursor: string | undefined }): VNode {
  const { id } = crawl;
  const offset = Number(cursor) || 0;
  // One more than is shown tells whether there is a next page.
  const hits = useQuery(`${offset} ${q}`, () => api().search(id, q, { offset, limit: HITS_SHOWN + 1 }), {
    revision: following(crawl).revision,
  });
  return (
    <Loaded query={hits}>
      {(found) =>
        found.length === 0 ? (
          <Empty icon="search" title="Nothing was found">
            Every word must occur in a page. {isLive(crawl) ? 'The index is still growing.' : 'Try fewer words.'}
          </Empty>
        ) : (
          <>
            <ol class="hits">
              {found.slice(0, HITS_SHOWN).map((hit) => (
                <li key={hit.url}>
                  <Hit id={id} hit={hit} />
                </li>
              ))}
            </ol>
            <Pager
              cursor={cursor}
              next={found.length > HITS_SHOWN ? String(offset + HITS_SHOWN) : null}
              addressOf={(from) => crawlAddress(id, 'search', { q, from })}
            />
          </>
        )
      }
    </Loaded>
  );
}

function SearchOff({ crawl, onChange }: Omit<ViewProps, 'query'>): VNode {
  const { run, isBusy, error } = useAction();
  const { mayEdit } = useRights();
  const canEdit = crawl.status !== 'cancelled';
  const turnOn = (): Promise<boolean> => run(async () => onChange(await api().updateCrawl(crawl.id, { search: true })));
  const button = (
    <button type="button" class="button primary" aria-busy={isBusy} onClick={turnOn}>
      Turn on search
    </button>
  );
  return (
    <Card>
      <Refusal error={error} />
      <Empty icon="search" title="Search is off for this crawl" action={canEdit && mayEdit && button}>
        {canEdit
          ? 'The index is built from the stored pages, with no second fetch. It adds to the cost.'
          : 'A cancelled crawl cannot be changed.'}
      </Empty>
    </Card>
  );
}

export function Search({ crawl, query: { q, from }, onChange }: ViewProps): VNode {
  if (!crawl.options.search) return <SearchOff crawl={crawl} onChange={onChange} />;
  return (
    <Card title="Search">
      <Form class="toolbar" onSubmit={(values) => go(crawlAddress(crawl.id, 'search', { q: values.q?.trim() }))}>
        <QueryInput name="q" label="Words to find" value={q} />
        <button type="submit" class="button primary">
          Search
        </button>
      </Form>
      {q ? (
        <Results crawl={crawl} q={q} cursor={from} />
      ) : (
        <Empty icon="search" title="Search titles and main content">
          Put words in double quotes to find them together.
        </Empty>
      )}
    </Card>
  );
}
