import type { VNode } from 'preact';
import { formatBytes, formatCount } from '../../../client/format.ts';
import type { Page, PageFilter } from '../../../client/index.ts';
import { following, isLive } from '../../state/pace.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress, go, type Parameters } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { capitalize, describeReason, type Reason, reasonsOf, STATES, type State } from '../../text/words.ts';
import { Form, Options, QueryInput } from '../../ui/form.tsx';
import { Pager } from '../../ui/pager.tsx';
import { Badge, Card, PageLink } from '../../ui/parts.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import type { ViewProps } from './props.ts';

const columnsOf = (id: string): Column<Page>[] => [
  { name: 'Page', kind: 'main', cell: ({ url, title }) => <PageLink id={id} url={url} title={title} /> },
  { name: 'State', cell: ({ state }) => <Badge name={state} /> },
  { name: 'Reason', cell: ({ reason }) => reason && describeReason(reason) },
  { name: 'HTTP', kind: 'number', cell: ({ httpStatus }) => httpStatus },
  { name: 'Depth', kind: 'number', cell: ({ depth }) => depth },
  { name: 'Size', kind: 'number', cell: ({ bytes }) => bytes !== null && formatBytes(bytes) },
];

/** `at` is a hostname, or the start of a URL. The server refuses a state or reason that it does not know. */
function filterOf({ state, reason, at }: Parameters): PageFilter {
  const place = at && (/[/:]/.test(at) ? { prefix: at } : { host: at });
  return { state: state as State | undefined, reason: reason as Reason | undefined, ...place };
}

function Filters({ crawl, query, reload }: Omit<ViewProps, 'onChange'> & { reload(): void }): VNode {
  const { state = '', reason = '', at = '' } = query;
  const show = (filter: Parameters): void => {
    const to = crawlAddress(crawl.id, 'pages', { state, reason, at, ...filter });
    if (to === location.hash) reload();
    else go(to);
  };
  const states = STATES.map((name) => [name, `${capitalize(name)} (${formatCount(crawl.counts[name])})`]);
  const reasons = reasonsOf(crawl).map(([name, count]) => [name, `${describeReason(name)} (${formatCount(count)})`]);
  // The address may name a reason that no URL has.
  if (reason && !crawl.reasons[reason as Reason]) reasons.push([reason, `${describeReason(reason as Reason)} (0)`]);
  return (
    <Form class="toolbar" onSubmit={(values) => show({ at: values.at?.trim() })}>
      <select
        aria-label="State"
        value={state}
        onChange={(event) => show({ state: event.currentTarget.value, reason: '' })}
      >
        <Options labels={{ '': 'Any state', ...Object.fromEntries(states) }} />
      </select>
      <select
        aria-label="Reason"
        value={reason}
        onChange={(event) => show({ reason: event.currentTarget.value, state: '' })}
      >
        <Options
          labels={{
            '': 'Any reason',
            ...Object.fromEntries(reasons),
          }}
        />
      </select>
      <QueryInput name="at" label="Host, or the start of a URL" value={at} />
      <button type="submit" class="button">
        Show
      </button>
    </Form>
  );
}

export function Pages({ crawl, query }: ViewProps): VNode {
  const { id } = crawl;
  const { cursor } = query;
  // Not polled: a filter may read every row of the crawl, and rows would move under the reader.
  const list = useQuery(JSON.stringify(query), () => api().listPages(id, { ...filterOf(query), cursor, limit: 50 }), {
    revision: following(crawl).revision,
  });
  const showAll = (
    <a class="button" href={crawlAddress(id, 'pages')}>
      Show all pages
    </a>
  );
  const refresh = isLive(crawl) && (
    <button type="button" class="button" onClick={list.reload}>
      Refresh
    </button>
  );
  return (
    <Card title="Pages" hint="In order of host and URL." aside={refresh}>
      <Filters crawl={crawl} query={query} reload={list.reload} />
      <Loaded query={list}>
        {({ pages, nextCursor }) => (
          <>
            {pages.length === 0 ? (
              <Empty icon="search" title="No pages match" action={showAll} />
            ) : (
              <Table rows={pages} columns={columnsOf(id)} keyOf={({ url }) => url} />
            )}
            <Pager
              cursor={cursor}
              next={nextCursor}
              addressOf={(cursor) => crawlAddress(id, 'pages', { ...query, cursor })}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}
