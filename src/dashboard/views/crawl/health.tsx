import type { VNode } from 'preact';
import { formatCount, formatTime } from '../../../client/format.ts';
import type { Crawl, DeadLetter } from '../../../client/index.ts';
import { following, SLOWEST_MS } from '../../state/pace.ts';
import { type Query, useQuery } from '../../state/query.ts';
import { api } from '../../state/session.ts';
import { Card, Facts, Time } from '../../ui/parts.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import type { ViewProps } from './props.ts';

const COLUMNS: Column<DeadLetter>[] = [
  { name: 'What was done', kind: 'main', cell: ({ outcome }) => outcome },
  { name: 'Message', cell: ({ type }) => <code>{type}</code> },
  { name: 'Host', cell: ({ host }) => host },
  { name: 'When', cell: ({ at }) => <Time at={at} /> },
];

export const useDeadLetters = (crawl: Crawl): Query<DeadLetter[]> =>
  useQuery(crawl.id, () => api().deadLetters(crawl.id), following(crawl, SLOWEST_MS));

function describeProgress({ status, stalledSince }: Crawl): string {
  if (stalledSince) return `Stalled since ${formatTime(stalledSince)}`;
  return status === 'running' ? 'Running, and not stalled' : `Not stalled: the crawl is ${status}`;
}

type Delivery = NonNullable<Crawl['webhookStatus'] | Crawl['destinationStatus']>;

function Follower({ title, url, status }: { title: string; url: string; status: Delivery }): VNode {
  const { pending, lastDeliveredAt, lastFailure, nextAttemptAt } = status;
  const facts = {
    Address: url,
    'Events pending': formatCount(pending),
    'Pages refused': 'refused' in status && formatCount(status.refused),
    'Last delivery': lastDeliveredAt ? <Time at={lastDeliveredAt} /> : 'None yet',
    'Last failure': lastFailure && `${formatTime(lastFailure.at)}: ${lastFailure.message}`,
    'Next try': nextAttemptAt && (Date.parse(nextAttemptAt) > Date.now() ? <Time at={nextAttemptAt} /> : 'Due'),
  };
  return (
    <Card title={title}>
      <Facts facts={facts} />
    </Card>
  );
}

export function Health({ crawl }: ViewProps): VNode {
  const letters = useDeadLetters(crawl);
  const { notes, webhookStatus, destinationStatus, options } = crawl;
  return (
    <>
      <Card title="Progress" hint="A running crawl has stalled when it has recorded nothing for over ten minutes.">
        <Facts facts={{ State: describeProgress(crawl), Notes: notes.join(' ') }} />
      </Card>
      <Card
        title="Dead letters"
        hint="Queue messages that failed every retry. Their work is sent again without your help."
      >
        <Loaded query={letters}>
          {(rows) =>
            rows.length === 0 ? (
              <Empty icon="check" title="No dead letters" />
            ) : (
              <Table rows={rows} columns={COLUMNS} keyOf={({ id }) => id} />
            )
          }
        </Loaded>
      </Card>
      {webhookStatus && options.webhook && (
        <Follower title="Webhook" url={options.webhook.url} status={webhookStatus} />
      )}
      {destinationStatus && options.destination && (
        <Follower title="Destination" url={options.destination.url} status={destinationStatus} />
      )}
    </>
  );
}
