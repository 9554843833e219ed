import type { VNode } from 'preact';
import { formatCount, formatTime } from '../../../client/format.ts';
import type { Change, ChangeList } from '../../../client/index.ts';
import { following } from '../../state/pace.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { capitalize } from '../../text/words.ts';
import { Pager } from '../../ui/pager.tsx';
import { Badge, Card, Choices, PageLink } from '../../ui/parts.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import type { ViewProps } from './props.ts';

const TYPES: Change['type'][] = ['added', 'modified', 'removed'];
const CHANGES_A_LOAD = 1000;
const ROWS_SHOWN = 50;

const columnsOf = (id: string): Column<Change>[] => [
  { name: 'Page', kind: 'main', cell: ({ url }) => <PageLink id={id} url={url} /> },
  { name: 'Change', cell: ({ type }) => <Badge name={type} /> },
  { name: 'When', cell: ({ at }) => <span class="muted">{formatTime(at)}</span> },
];

function ChangeTable({
  crawl: { id },
  query: { type, from, before },
  changes,
}: ViewProps & { changes: Change[] }): VNode {
  const ofType = (wanted?: string): Change[] => changes.filter((change) => !wanted || change.type === wanted);
  const addressOf = (type?: string, from?: string): string => crawlAddress(id, 'changes', { type, from, before });
  const links = [undefined, ...TYPES].map((each) => [
    `${capitalize(each ?? 'all')} ${formatCount(ofType(each).length)}`,
    addressOf(each),
  ]);
  const rows = ofType(type);
  const start = Number(from) || 0;
  const end = start + ROWS_SHOWN;
  return (
    <>
      <div class="toolbar">
        <Choices label="Kind of change" current={addressOf(type)} links={Object.fromEntries(links)} />
      </div>
      {rows.length === 0 ? (
        <Empty icon="again" title="No such changes yet">
          Each recrawl reports the pages that were added, modified or removed since the round before.
        </Empty>
      ) : (
        <Table rows={rows.slice(start, end)} columns={columnsOf(id)} keyOf={({ url, type, at }) => at + type + url} />
      )}
      <Pager cursor={from} next={end < rows.length ? String(end) : null} addressOf={(from) => addressOf(type, from)} />
    </>
  );
}

export function Changes(props: ViewProps): VNode {
  const { id } = props.crawl;
  const { before } = props.query;
  const load = (): Promise<ChangeList> =>
    api().listChanges(id, { order: 'newest', cursor: before, limit: CHANGES_A_LOAD });
  const feed = useQuery(`${id} ${before}`, load, before ? {} : following(props.crawl));
  return (
    <Card title="Changes" hint="Newest first. The first round adds every page.">
      <Loaded query={feed}>
        {({ changes, hasMore, nextCursor }) => (
          <>
            {(hasMore || before) && (
              <Notice tone="info">
                These are {formatCount(changes.length)} of the changes.{' '}
                {before && <a href={crawlAddress(id, 'changes')}>Show the newest</a>}{' '}
                {hasMore && <a href={crawlAddress(id, 'changes', { before: nextCursor })}>Show older ones</a>}
              </Notice>
            )}
            <ChangeTable {...props} changes={changes} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
