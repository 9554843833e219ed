import type { FunctionComponent, VNode } from 'preact';
import { ApiError, type Crawl } from '../../../client/index.ts';
import { useRights } from '../../state/access.ts';
import { crawlWaitMs } from '../../state/pace.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress, type Parameters, useTitle } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { describeEnding, describeSeeds, nameOf, statusOf } from '../../text/words.ts';
import { Badge, Time } from '../../ui/parts.tsx';
import { Loaded, NotFound, Notice } from '../../ui/states.tsx';
import { Broken } from './broken.tsx';
import { Changes } from './changes.tsx';
import { Controls } from './controls.tsx';
import { Exports } from './exports.tsx';
import { Health } from './health.tsx';
import { Hosts } from './hosts.tsx';
import { Overview } from './overview.tsx';
import { PageView } from './page.tsx';
import { Pages } from './pages.tsx';
import type { ViewProps } from './props.ts';
import { Search } from './search.tsx';
import { Settings } from './settings.tsx';
import { Shapes } from './shapes.tsx';
import { Why } from './why.tsx';

interface View {
  path: string;
  title: string;
  Content: FunctionComponent<ViewProps>;
  /** The tab that stands for a view with none of its own. */
  under?: string;
}

const VIEWS: View[] = [
  { path: '', title: 'Overview', Content: Overview },
  { path: 'pages', title: 'Pages', Content: Pages },
  { path: 'page', title: 'Page', Content: PageView, under: 'pages' },
  { path: 'search', title: 'Search', Content: Search },
  { path: 'why', title: 'Why missing?', Content: Why },
  { path: 'changes', title: 'Changes', Content: Changes },
  { path: 'broken', title: 'Broken links', Content: Broken },
  { path: 'hosts', title: 'Hosts', Content: Hosts },
  { path: 'shapes', title: 'Shapes', Content: Shapes },
  { path: 'health', title: 'Health', Content: Health },
  { path: 'export', title: 'Export', Content: Exports },
  { path: 'settings', title: 'Settings', Content: Settings },
];

function Summary({ crawl }: { crawl: Crawl }): VNode {
  const { id, round, createdAt, finishedAt, nextRoundAt } = crawl;
  const ending = describeEnding(crawl);
  return (
    <div class="summary">
      <div class="title">
        <h1>{nameOf(crawl)}</h1>
        <span role="status" aria-label="Status">
          <Badge name={statusOf(crawl)} />
        </span>
      </div>
      <ul class="inline muted">
        {crawl.name && <li>{describeSeeds(crawl)}</li>}
        <li>
          {finishedAt ? 'Finished' : 'Started'} <Time at={finishedAt ?? createdAt} />
        </li>
        {ending && <li>{ending}</li>}
        {round > 1 && <li>Round {round}</li>}
        {nextRoundAt && (
          <li>Next round {Date.parse(nextRoundAt) > Date.now() ? <Time at={nextRoundAt} /> : 'is due'}</li>
        )}
        <li>
          <code>{id}</code>
        </li>
      </ul>
    </div>
  );
}

export function CrawlView({ id, view, query }: { id: string; view: string; query: Parameters }): VNode {
  const loading = useQuery(id, () => api().getCrawl(id), { waitMs: crawlWaitMs });
  const { mayEdit } = useRights();
  const shown = VIEWS.find(({ path }) => path === view);
  useTitle(shown?.title, loading.data && nameOf(loading.data));
  if (loading.error instanceof ApiError && loading.error.status === 404) return <NotFound what="crawl" />;
  if (!shown) return <NotFound what="view" />;
  return (
    <div class="stack">
      <Loaded query={loading}>
        {(crawl) => (
          <>
            <div class="heading">
              <Summary crawl={crawl} />
              {mayEdit && <Controls crawl={crawl} onChange={loading.replace} onRefusal={loading.reload} />}
            </div>
            <nav class="tabs" aria-label="Views of this crawl">
              {VIEWS.filter(({ under }) => !under).map(({ path, title }) => (
                <a
                  key={path}
                  href={crawlAddress(id, path)}
                  aria-current={path === (shown.under ?? view) ? 'page' : undefined}
                >
                  {title}
                </a>
              ))}
            </nav>
            {crawl.stalledSince && (
              <Notice tone="warn">
                <b>This crawl has stalled.</b> It last recorded something <Time at={crawl.stalledSince} />. See what its{' '}
                <a href={crawlAddress(id, 'hosts')}>hosts</a> are waiting for, and its{' '}
                <a href={crawlAddress(id, 'health')}>dead letters</a>.
              </Notice>
            )}
            <shown.Content crawl={crawl} query={query} onChange={loading.replace} />
          </>
        )}
      </Loaded>
    </div>
  );
}
