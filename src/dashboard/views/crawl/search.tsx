import type { VNode } from 'preact';
import type { Crawl } from '../../../client/index.ts';
import { useRights } from '../../state/access.ts';
import { useAction } from '../../state/action.ts';
import { following, isLive } from '../../state/pace.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress, go } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { QueryForm } from '../../ui/form.tsx';
import { Card } from '../../ui/parts.tsx';
import { Empty, Loaded, Refusal } from '../../ui/states.tsx';
import { Hits, rangeFrom } from '../hits.tsx';
import type { ViewProps } from './props.ts';

function Results({ crawl, q, from }: { crawl: Crawl; q: string; from: string | undefined }): VNode {
  const { id } = crawl;
  const hits = useQuery(`${from} ${q}`, () => api().search(id, q, rangeFrom(from)), {
    revision: following(crawl).revision,
  });
  return (
    <Loaded query={hits}>
      {(found) => (
        <>
          {found.length === 0 && (
            <Empty icon="search" title="Nothing was found">
              Every word must occur in a page. {isLive(crawl) ? 'The index is still growing.' : 'Try fewer words.'}
            </Empty>
          )}
          <Hits
            found={found.map((hit) => ({ ...hit, crawl: id }))}
            from={from}
            addressOf={(from) => crawlAddress(id, 'search', { q, from })}
          />
        </>
      )}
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
      <QueryForm
        label="Words to find"
        value={q}
        verb="Search"
        onAsk={(q) => go(crawlAddress(crawl.id, 'search', { q }))}
      />
      {q ? (
        <Results crawl={crawl} q={q} from={from} />
      ) : (
        <Empty icon="search" title="Search titles and main content">
          Put words in double quotes to find them together.
        </Empty>
      )}
    </Card>
  );
}
