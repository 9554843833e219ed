import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatCount, formatDollars, plural } from '../../../client/format.ts';
import type { Crawl, Reading } from '../../../client/index.ts';
import { stateOfReason } from '../../../client/reasons.ts';
import { following, isLive } from '../../state/pace.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { capitalize, describeReason, reasonsOf, STATES } from '../../text/words.ts';
import { Chart } from '../../ui/chart.tsx';
import { Bar, Card, Facts } from '../../ui/parts.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import { RejectedSeeds } from '../start/rejected.tsx';
import { Alerts } from './alerts.tsx';
import { useDeadLetters } from './health.tsx';
import { HostsCard } from './hosts.tsx';
import { LastRound } from './last-round.tsx';
import type { ViewProps } from './props.ts';
import { ShapesCard } from './shapes.tsx';

const ROWS_SHOWN = 5;

function Notices({ crawl }: { crawl: Crawl }): VNode {
  const letters = useDeadLetters(crawl).data ?? [];
  // A stall has a notice of its own above every view, and the API puts it first among the notes.
  const notes = crawl.notes
    .slice(crawl.stalledSince ? 1 : 0)
    .filter((note) => !crawl.alerts.some((alert) => alert.note === note));
  return (
    <>
      <RejectedSeeds id={crawl.id} />
      <Alerts crawl={crawl} />
      {letters.length > 0 && (
        <Notice tone="warn">
          {plural(letters.length, 'message')} failed every retry.{' '}
          <a href={crawlAddress(crawl.id, 'health')}>See the dead letters</a>.
        </Notice>
      )}
      {notes.map((note) => (
        <Notice key={note} tone="info">
          {note}
        </Notice>
      ))}
    </>
  );
}

function Totals({ crawl: { id, counts, usage } }: { crawl: Crawl }): VNode {
  return (
    <section class="totals" aria-label="Totals">
      {STATES.map((state) => (
        <a key={state} class="card" href={crawlAddress(id, 'pages', { state })}>
          <span class="dotted" data-tone={state}>
            {capitalize(state)}
          </span>{' '}
          <b>{formatCount(counts[state])}</b>
        </a>
      ))}
      <div class="card">
        <span>Estimated cost</span> <b>{formatDollars(usage.estimatedDollars)}</b>
      </div>
    </section>
  );
}

/** The crawl is read more often than its history, and gives the newest point. */
function withPresent(history: Reading[], crawl: Crawl, readAt: string): Reading[] {
  const isNewer = isLive(crawl) && history.every(({ at }) => at < readAt);
  return isNewer ? [...history, { at: readAt, counts: crawl.counts }] : history;
}

function Progress({ crawl }: { crawl: Crawl }): VNode {
  const history = useQuery(crawl.id, () => api().history(crawl.id), following(crawl));
  const readAt = useMemo(() => new Date().toISOString(), [crawl]);
  return (
    <Card title="Pages over time">
      <Loaded query={history}>
        {(readings) => {
          const [first, ...rest] = withPresent(readings, crawl, readAt);
          return first && rest.length > 0 ? (
            <Chart readings={[first, ...rest]} />
          ) : (
            <Empty title="Nothing to draw yet" />
          );
        }}
      </Loaded>
    </Card>
  );
}

function Reasons({ crawl }: { crawl: Crawl }): VNode {
  const reasons = reasonsOf(crawl);
  const total = crawl.counts.failed + crawl.counts.skipped;
  return (
    <Card title="Why URLs were not fetched">
      {reasons.length === 0 ? (
        crawl.counts.queued > 0 ? (
          <Empty title="None given up on so far">
            A URL that is being retried counts as queued. Its host says why.
          </Empty>
        ) : (
          <Empty icon="check" title="None failed or skipped" />
        )
      ) : (
        <ul class="reasons">
          {reasons.map(([reason, count]) => (
            <li key={reason}>
              <a href={crawlAddress(crawl.id, 'pages', { reason })}>
                <span>{describeReason(reason)}</span> <b>{formatCount(count)}</b>
                <Bar share={count / total} tone={stateOfReason(reason)} />
              </a>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}

function Cost({ crawl: { usage } }: { crawl: Crawl }): VNode {
  const facts = {
    'D1 rows written': formatCount(usage.rowsWritten),
    'D1 rows read': formatCount(usage.rowsRead),
    'Queue messages': formatCount(usage.messages),
    'R2 writes': formatCount(usage.r2Writes),
    'R2 reads': formatCount(usage.r2Reads),
    'Durable Object requests': formatCount(usage.objectRequests),
    'Durable Object seconds': formatCount(usage.objectSeconds),
    'Browser seconds': formatCount(usage.browserSeconds),
    Estimate: <b>{formatDollars(usage.estimatedDollars)}</b>,
  };
  return (
    <Card
      title="Cost"
      hint="At Cloudflare’s list prices, before the plan’s monthly allowances. A local run costs nothing."
    >
      <div class="figures">
        <Facts facts={facts} />
      </div>
    </Card>
  );
}

export function Overview({ crawl }: ViewProps): VNode {
  const seeAll = (view: string): VNode => <a href={crawlAddress(crawl.id, view)}>All {view}</a>;
  return (
    <>
      <Notices crawl={crawl} />
      <Totals crawl={crawl} />
      <LastRound crawl={crawl} />
      <div class="split">
        <Progress crawl={crawl} />
        <Reasons crawl={crawl} />
      </div>
      <HostsCard crawl={crawl} limit={ROWS_SHOWN} aside={seeAll('hosts')} />
      <div class="split">
        <ShapesCard crawl={crawl} limit={ROWS_SHOWN} aside={seeAll('shapes')} />
        <Cost crawl={crawl} />
      </div>
    </>
  );
}
