import type { VNode } from 'preact';
import type { Crawl, Shape } from '../../../client/index.ts';
import { following } from '../../state/pace.ts';
import { useQuery } from '../../state/query.ts';
import { api } from '../../state/session.ts';
import { readableUrl } from '../../text/urls.ts';
import { Badge, Bar, Card } from '../../ui/parts.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, countColumn, Table } from '../../ui/table.tsx';
import { Actions } from './actions.tsx';
import type { ViewProps } from './props.ts';

const WAIT_MS = 12_000;
/** Each answer reads a row of every host, and a crawl this large may have very many. */
const MOST_URLS_TO_POLL = 20_000;

function columnsOf({ id, status }: Crawl, shapes: Shape[]): Column<Shape>[] {
  const most = Math.max(...shapes.map(({ fetched }) => fetched));
  const cell = ({ host, shape, fetched, verdict, reopened, evidence }: Shape): VNode => (
    <div class="shape">
      <span>
        <code>
          <span class="muted">{host}</span>
          {readableUrl(shape)}
        </code>{' '}
        {verdict === 'trap' && <Badge name="trap" />}
        {reopened && <Badge name="reopened" />}
      </span>
      <Bar share={fetched / most} tone={verdict === 'trap' ? 'trap' : 'fetched'} />
      {evidence && <span class="muted small">{evidence}</span>}
      {verdict === 'trap' && !reopened && status !== 'cancelled' && (
        <Actions id={id} actions={[{ label: 'Reopen', call: { type: 'reopen-shape', host, shape } }]} />
      )}
    </div>
  );
  return [
    { name: 'Shape', kind: 'main', cell },
    countColumn('Requested', ({ fetched }) => fetched),
    countColumn('Queued', ({ queued }) => queued),
    countColumn('Skipped', ({ skipped }) => skipped),
  ];
}

export function ShapesCard({ crawl, limit, aside }: { crawl: Crawl; limit: number; aside?: VNode }): VNode {
  const isLarge = Object.values(crawl.counts).reduce((all, count) => all + count) > MOST_URLS_TO_POLL;
  const pace = following(crawl, isLarge ? 25 * WAIT_MS : WAIT_MS);
  const shapes = useQuery(crawl.id, () => api().shapes(crawl.id, { limit }), pace);
  const hint = `URLs grouped by shape, ${shapes.data?.length === limit ? `the ${limit} largest` : 'largest first'}.`;
  return (
    <Card title="Where the budget goes" hint={hint} aside={aside}>
      <Loaded query={shapes}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty title="No shapes yet" />
          ) : (
            <Table rows={rows} columns={columnsOf(crawl, rows)} keyOf={({ host, shape }) => host + shape} />
          )
        }
      </Loaded>
    </Card>
  );
}

export const Shapes = ({ crawl }: ViewProps): VNode => <ShapesCard crawl={crawl} limit={200} />;
