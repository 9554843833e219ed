import type { VNode } from 'preact';
import { formatDollars } from '../../client/format.ts';
import type { Crawl } from '../../client/index.ts';
import { useRights } from '../state/access.ts';
import { crawlWaitMs, SLOWEST_MS } from '../state/pace.ts';
import { useQuery } from '../state/query.ts';
import { address, crawlAddress, type Parameters, useTitle } from '../state/route.ts';
import { api } from '../state/session.ts';
import { describeSeeds, nameOf, statusOf } from '../text/words.ts';
import { Icon } from '../ui/icon.tsx';
import { Pager } from '../ui/pager.tsx';
import { Badge, Card, Time } from '../ui/parts.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { type Column, countColumn, Table } from '../ui/table.tsx';
import { Alerts } from './crawl/alerts.tsx';
import { RoundChanges } from './crawl/last-round.tsx';

const COLUMNS: Column<Crawl>[] = [
  {
    name: 'Crawl',
    kind: 'main',
    cell: (crawl) => (
      <>
        <a class="clamped" href={crawlAddress(crawl.id)}>
          {nameOf(crawl)}
        </a>
        <span class="muted small">
          {crawl.name && `${describeSeeds(crawl)} · `}
          Started <Time at={crawl.createdAt} />
          {crawl.lastRound && (
            <>
              {' '}
              · Round {crawl.lastRound.round}: <RoundChanges crawl={crawl} />
            </>
          )}
        </span>
      </>
    ),
  },
  { name: 'Status', cell: (crawl) => <Badge name={statusOf(crawl)} /> },
  countColumn('Fetched', ({ counts }) => counts.fetched),
  countColumn('Queued', ({ counts }) => counts.queued),
  countColumn('Failed', ({ counts }) => counts.failed),
  { name: 'Cost', kind: 'number', cell: ({ usage }) => formatDollars(usage.estimatedDollars) },
];

const alertsOf = (crawl: Crawl): VNode | false =>
  crawl.alerts.length > 0 && (
    <div class="stack">
      <Alerts crawl={crawl} />
    </div>
  );

function StartLink({ label }: { label: string }): VNode | null {
  if (!useRights().mayStart) return null;
  return (
    <a class="button primary" href="#/new">
      <Icon name="plus" /> {label}
    </a>
  );
}

export function CrawlList({ query: { cursor } }: { query: Parameters }): VNode {
  useTitle('Crawls');
  const list = useQuery(cursor ?? '', () => api().listCrawls({ cursor, limit: 25 }), {
    waitMs: ({ crawls }) => Math.min(SLOWEST_MS, ...crawls.map((crawl) => 3 * crawlWaitMs(crawl))),
  });
  return (
    <div class="stack">
      <div class="heading">
        <h1>Crawls</h1>
        {list.data?.crawls.length !== 0 && <StartLink label="Start a crawl" />}
      </div>
      <Card>
        <Loaded query={list}>
          {({ crawls, nextCursor }) => (
            <>
              {crawls.length > 0 ? (
                <Table rows={crawls} columns={COLUMNS} keyOf={({ id }) => id} under={alertsOf} />
              ) : (
                <Empty
                  icon="globe"
                  title={cursor ? 'No more crawls' : 'No crawls yet'}
                  action={<StartLink label="Start a crawl" />}
                >
                  Paste a few URLs or drop a file of them, and watch the pages come in.
                </Empty>
              )}
              <Pager cursor={cursor} next={nextCursor} addressOf={(cursor) => address('', { cursor })} />
            </>
          )}
        </Loaded>
      </Card>
    </div>
  );
}
