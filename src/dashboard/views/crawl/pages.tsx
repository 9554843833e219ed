import type { VNode } from 'preact';
import { formatBytes, formatCount } from '../../../client/format.ts';
import type { Page, PageFilter, PageList } from '../../../client/index.ts';
import { following, isLive } from '../../state/pace.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress, go, type Parameters } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { capitalize, describeReason, type Reason, reasonsOf, STATES, type State } from '../../text/words.ts';
import { Form, Options, QueryInput, type Values, valuesOf } from '../../ui/form.tsx';
import { Pager } from '../../ui/pager.tsx';
import { Badge, Card, PageLink } from '../../ui/parts.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import type { ViewProps } from './props.ts';

const MOST_CALLS = 10;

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

/** The server looks at a bounded number of rows for each call, so an empty answer may not be the last word. */
async function loadPages(id: string, query: Parameters): Promise<PageList> {
  for (let { cursor } = query, calls = 1; ; calls++) {
    const list = await api().listPages(id, { ...filterOf(query), cursor, limit: 50 });
    if (list.pages.length > 0 || !list.nextCursor || calls === MOST_CALLS) return list;
    cursor = list.nextCursor;
  }
}

function Filters({ crawl, query }: Omit<ViewProps, 'onChange'>): VNode {
  const { state = '', reason = '', at = '' } = query;
  const show = ({ state, reason, at }: Values): void =>
    go(crawlAddress(crawl.id, 'pages', { state, reason, at: at?.trim() }));
  // A reason implies its state, so choosing one clears the other.
  const choose = (other: string) => (event: { currentTarget: HTMLSelectElement }) =>
    show({ ...valuesOf(event.currentTarget.form as HTMLFormElement), [other]: '' });
  const states = STATES.map((name) => [name, `${capitalize(name)} (${formatCount(crawl.counts[name])})`]);
  const reasons = reasonsOf(crawl).map(([name, count]) => [name, `${describeReason(name)} (${formatCount(count)})`]);
  // The address may name a reason that no URL has.
  if (reason && !crawl.reasons[reason as Reason]) reasons.push([reason, `${describeReason(reason as Reason)} (0)`]);
  return (
    <Form class="toolbar" onSubmit={show}>
      <select aria-label="State" value={state} name="state" onChange={choose('reason')}>
        <Options labels={{ '': 'Any state', ...Object.fromEntries(states) }} />
      </select>
      <select aria-label="Reason" value={reason} name="reason" onChange={choose('state')}>
        <Options labels={{ '': 'Any reason', ...Object.fromEntries(reasons) }} />
      </select>
      <QueryInput name="at" label="Host, or the start of a URL or path" value={at} />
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
  const list = useQuery(JSON.stringify(query), () => loadPages(id, query), {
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
      <Filters crawl={crawl} query={query} />
      <Loaded query={list}>
        {({ pages, nextCursor }) => (
          <>
            {pages.length === 0 ? (
              <Empty icon="search" title={nextCursor ? 'No match so far' : 'No pages match'} action={showAll} />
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
