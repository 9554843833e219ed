import type { VNode } from 'preact';
import { useEffect, useErrorBoundary, useRef } from 'preact/hooks';
import { type Route, useRoute } from './state/route.ts';
import { returnTo } from './state/scroll.ts';
import { dismissRefusal, signOut, useSession } from './state/session.ts';
import { useTheme } from './state/theme.ts';
import { mayDiscard } from './state/unsaved.ts';
import { Confirm } from './ui/confirm.tsx';
import { Icon, Logo } from './ui/icon.tsx';
import { Failure, NotFound, Notice } from './ui/states.tsx';
import { CrawlView } from './views/crawl/crawl.tsx';
import { Downloads } from './views/crawl/exports.tsx';
import { CrawlList } from './views/crawl-list.tsx';
import { SignIn } from './views/sign-in.tsx';
import { StartCrawl } from './views/start/start-crawl.tsx';

function View({ route: { path, query } }: { route: Route }): VNode {
  const [fault] = useErrorBoundary();
  if (fault) return <Failure error={fault} retry={() => location.reload()} />;
  const [section, id, view = ''] = path;
  if (section === undefined) return <CrawlList query={query} />;
  if (section === 'new') return <StartCrawl />;
  if (section === 'crawls' && id) return <CrawlView id={id} view={view} query={query} />;
  return <NotFound what="view" />;
}

export function App(): VNode {
  const { token, refusal } = useSession();
  const route = useRoute();
  const [theme, switchTheme] = useTheme();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(route);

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
            <a href="#/" aria-current={route.path.length === 0 ? 'page' : undefined}>
              Crawls
            </a>
            <a href="#/new" aria-current={route.path[0] === 'new' ? 'page' : undefined}>
              New crawl
            </a>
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
          <View key={[token, ...route.path.slice(0, 2)].join('/')} route={route} />
        ) : (
          <SignIn refusal={refusal} />
        )}
      </main>
      <Confirm />
    </>
  );
}
