import { Fragment, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, formatTime } from '../../../client/format.ts';
import type { Change, ChangeList } from '../../../client/index.ts';
import { following } from '../../state/pace.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress, go } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { CHANGE_TYPES, capitalize } from '../../text/words.ts';
import { Pager } from '../../ui/pager.tsx';
import { Badge, Card, Choices, PageLink } from '../../ui/parts.tsx';
import { Empty, Loaded, Notice } from '../../ui/states.tsx';
import type { ViewProps } from './props.ts';
import { VersionDiff } from './versions.tsx';

const CHANGES_A_LOAD = 1000;
const ROWS_SHOWN = 50;
const ROUNDS_LISTED = 200;

function Entry({ id, change: { url, type, at, version } }: { id: string; change: Change }): VNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <li>
      <div class="title spread">
        <PageLink id={id} url={url} />
        <Badge name={type} />
      </div>
      <div class="title small">
        <span class="muted">{formatTime(at)}</span>
        {version !== null && (
          <a href={crawlAddress(id, 'page', { url, version: String(version) })}>
            {type === 'removed' ? 'Its last version' : `Version ${version}`}
          </a>
        )}
        {version !== null && type !== 'removed' && (
          <button type="button" class="link" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
            {isOpen ? 'Hide the diff' : 'Show the diff'}
          </button>
        )}
      </div>
      {isOpen && version !== null && <VersionDiff id={id} url={url} version={version} />}
    </li>
  );
}

function ByRound({ id, changes }: { id: string; changes: Change[] }): VNode {
  return (
    <>
      {[...new Set(changes.map(({ round }) => round))].map((round) => (
        <Fragment key={round}>
          <h3 class="band">{round === null ? 'Earlier rounds' : `Round ${round}`}</h3>
          <ol class="entries">
            {changes
              .filter((change) => change.round === round)
              .map((change) => (
                <Entry key={change.at + change.type + change.url} id={id} change={change} />
              ))}
          </ol>
        </Fragment>
      ))}
    </>
  );
}

function Feed({
  crawl: { id },
  query: { type, from, before, round },
  changes,
}: ViewProps & { changes: Change[] }): VNode {
  const ofType = (wanted?: string): Change[] => changes.filter((change) => !wanted || change.type === wanted);
  const addressOf = (type?: string, from?: string): string =>
    crawlAddress(id, 'changes', { round, type, from, before });
  const links = [undefined, ...CHANGE_TYPES].map((each) => [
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
        <Empty icon="again" title="No such changes">
          Each recrawl reports the pages that were added, modified or removed since the round before.
        </Empty>
      ) : (
        <ByRound id={id} changes={rows.slice(start, end)} />
      )}
      <Pager cursor={from} next={end < rows.length ? String(end) : null} addressOf={(from) => addressOf(type, from)} />
    </>
  );
}

function RoundPicker({ crawl, query: { round = '', type } }: ViewProps): VNode {
  const latest = Array.from({ length: Math.min(crawl.round, ROUNDS_LISTED) }, (_, back) => String(crawl.round - back));
  return (
    <select
      aria-label="Round"
      value={round}
      onChange={({ currentTarget }) => go(crawlAddress(crawl.id, 'changes', { round: currentTarget.value, type }))}
    >
      {[...new Set(['', ...latest, round])].map((each) => (
        <option key={each} value={each}>
          {each ? `Round ${each}` : 'All rounds'}
        </option>
      ))}
    </select>
  );
}

export function Changes(props: ViewProps): VNode {
  const { id } = props.crawl;
  const { before, round } = props.query;
  const load = (): Promise<ChangeList> =>
    api().listChanges(id, {
      order: 'newest',
      cursor: before,
      limit: CHANGES_A_LOAD,
      round: Number(round) || undefined,
    });
  const feed = useQuery(`${id} ${round} ${before}`, load, before ? {} : following(props.crawl));
  return (
    <Card title="Changes" hint="Newest first. The first round adds every page." aside={<RoundPicker {...props} />}>
      <Loaded query={feed}>
        {({ changes, hasMore, nextCursor }) => (
          <>
            {(hasMore || before) && (
              <Notice tone="info">
                These are {formatCount(changes.length)} of the changes.{' '}
                {before && <a href={crawlAddress(id, 'changes', { round })}>Show the newest</a>}{' '}
                {hasMore && <a href={crawlAddress(id, 'changes', { round, before: nextCursor })}>Show older ones</a>}
              </Notice>
            )}
            <Feed {...props} changes={changes} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
