import type { VNode } from 'preact';
import type { Crawl, CrawlHost } from '../../../client/index.ts';
import { following } from '../../state/pace.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { Badge, Card, Time } from '../../ui/parts.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, countColumn, Table } from '../../ui/table.tsx';
import type { ViewProps } from './props.ts';

const MOST_HOSTS = 100;
/** The server calls each busy host's object, so a long list is dear. */
const LONG_LIST_WAIT_MS = 15_000;

function Cause({ host: { cause, status, blockedUntil } }: { host: CrawlHost }): VNode {
  return (
    <span class="muted">
      {cause ?? (status === 'idle' ? 'Nothing is queued.' : 'It is being fetched.')}{' '}
      {blockedUntil && Date.parse(blockedUntil) > Date.now() && (
        <>
          Next try <Time at={blockedUntil} />.
        </>
      )}
    </span>
  );
}

const columnsOf = (id: string): Column<CrawlHost>[] => [
  {
    name: 'Host',
    kind: 'main',
    cell: ({ hostname }) => <a href={crawlAddress(id, 'pages', { at: hostname })}>{hostname}</a>,
  },
  {
    name: 'Status',
    cell: ({ status, retrying }) => <Badge name={status === 'active' && retrying ? 'retrying' : status} />,
  },
  { name: 'Why it waits', kind: 'wide', cell: (host) => <Cause host={host} /> },
  countColumn('Requested', ({ fetched }) => fetched),
  countColumn('Queued', ({ queued }) => queued),
  countColumn('Skipped', ({ skipped }) => skipped),
];

export function HostsCard({ crawl, limit, aside }: { crawl: Crawl; limit: number; aside?: VNode }): VNode {
  const pace = following(crawl, limit === MOST_HOSTS ? LONG_LIST_WAIT_MS : undefined);
  const hosts = useQuery(crawl.id, () => api().hosts(crawl.id, { limit }), pace);
  return (
    <Card
      title="Hosts"
      hint={hosts.data?.length === limit && `${limit} of them: first those that fail, then those at work.`}
      aside={aside}
    >
      <Loaded query={hosts}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty icon="globe" title="No hosts yet" />
          ) : (
            <Table rows={rows} columns={columnsOf(crawl.id)} keyOf={({ hostname }) => hostname} />
          )
        }
      </Loaded>
    </Card>
  );
}

export const Hosts = ({ crawl }: ViewProps): VNode => <HostsCard crawl={crawl} limit={MOST_HOSTS} />;
