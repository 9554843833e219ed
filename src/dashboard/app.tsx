import type { VNode } from 'preact';
import { useEffect, useErrorBoundary, useRef } from 'preact/hooks';
import { Access, rightsOf, useRights } from './state/access.ts';
import { useQuery } from './state/query.ts';
import { type Route, useRoute } from './state/route.ts';
import { returnTo } from './state/scroll.ts';
import { api, dismissRefusal, signOut, useSession } from './state/session.ts';
import { useTheme } from './state/theme.ts';
import { mayDiscard } from './state/unsaved.ts';
import { Confirm } from './ui/confirm.tsx';
import { Icon, Logo } from './ui/icon.tsx';
import { Empty, Failure, Loaded, NotFound, Notice } from './ui/states.tsx';
import { CrawlView } from './views/crawl/crawl.tsx';
import { Downloads } from './views/crawl/exports.tsx';
import { CrawlList } from './views/crawl-list.tsx';
import { SearchAll } from './views/search-all.tsx';
import { SignIn } from './views/sign-in.tsx';
import { StartCrawl } from './views/start/start-crawl.tsx';
import { Tokens } from './views/tokens.tsx';

function View({ route: { path, query } }: { route: Route }): VNode {
  const [fault] = useErrorBoundary();
  const { mayStart, isOwner } = useRights();
  if (fault) return <Failure error={fault} retry={() => location.reload()} />;
  const [section, id, view = ''] = path;
  if (section === undefined) return <CrawlList query={query} />;
  if (section === 'new') return mayStart ? <StartCrawl /> : <Empty title="This token may not start crawls" />;
  if (section === 'search') return <SearchAll query={query} />;
  if (section === 'tokens') return isOwner ? <Tokens /> : <Empty title="Only EDGECRAWL_TOKEN may manage tokens" />;
  if (section === 'crawls' && id) return <CrawlView id={id} view={view} query={query} />;
  return <NotFound what="view" />;
}

export function App(): VNode {
  const { token, refusal } = useSession();
  const route = useRoute();
  const [theme, switchTheme] = useTheme();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(route);
  const access = useQuery(token ?? '', async () => (token ? api().access() : undefined));
  const { mayStart, isOwner } = rightsOf(access.data);
  const navLink = (section: string, label: string): VNode => (
    <a href={`#/${section}`} aria-current={(route.path[0] ?? '') === section ? 'page' : undefined}>
      {label}
    </a>
  );

  useEffect(() => {
    if (shown.current === route) return;
    shown.current = route;
    // The link that was followed has gone with its view, and the keyboard would be left nowhere.
    const hasGone = document.activeElement === document.body;
    if (hasGone) main.current?.focus({ preventScroll: true });
    if (hasGone || route.top !== undefined) return returnTo(route.top ?? 0);
  }, [route]);

  return (
    <>
      <button type="button" class="button skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <header class="top">
        <a class="brand" href="#/">
          <Logo /> edgecrawl
        </a>
        {token && (
          <nav aria-label="Main">
            {navLink('', 'Crawls')}
            {mayStart && navLink('new', 'New crawl')}
            {navLink('search', 'Search all')}
            {isOwner && navLink('tokens', 'Tokens')}
          </nav>
        )}
        <div class="top-tools">
          <button type="button" class="button quiet" onClick={switchTheme} title="Switch between light and dark">
            <Icon name={theme === 'dark' ? 'sun' : 'moon'} />
            <span class="unseen">{theme === 'dark' ? 'Light theme' : 'Dark theme'}</span>
          </button>
          {token && (
            <button
              type="button"
              class="button quiet"
              onClick={async () => (await mayDiscard()) && signOut()}
              title="Sign out"
            >
              <Icon name="leave" />
              <span class="unseen">Sign out</span>
            </button>
          )}
        </div>
      </header>
      <main ref={main} tabIndex={-1}>
        {token && <Downloads />}
        {token && refusal && (
          <Notice tone="warn" onDismiss={dismissRefusal}>
            {refusal}
          </Notice>
        )}
        {token ? (
          // A token's rights never change, so they cannot be out of date.
          <Loaded query={access.data ? { ...access, error: undefined } : access}>
            {(principal) => (
              <Access value={principal}>
                <View key={[token, ...route.path.slice(0, 2)].join('/')} route={route} />
              </Access>
            )}
          </Loaded>
        ) : (
          <SignIn refusal={refusal} />
        )}
      </main>
      <Confirm />
    </>
  );
}
