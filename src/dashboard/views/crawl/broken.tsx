import type { VNode } from 'preact';
import { formatCount, plural } from '../../../client/format.ts';
import type { Crawl, Links, Page } from '../../../client/index.ts';
import { following } from '../../state/pace.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { readableUrl } from '../../text/urls.ts';
import { describeReason } from '../../text/words.ts';
import { Pager } from '../../ui/pager.tsx';
import { Card, PageLink } from '../../ui/parts.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import type { ViewProps } from './props.ts';

/** Each takes a call of its own, which reads stored pages. */
const URLS_SHOWN = 10;
const HOLDERS_SHOWN = 5;

function Holders({ id, page, links, hasMore }: { id: string; page: Page } & Links): VNode {
  if (links.length === 0 && !hasMore)
    return (
      <p class="muted">
        No stored page links to it now.{' '}
        {page.referrer ? `It was found through ${readableUrl(page.referrer)}` : 'It is a seed.'}
      </p>
    );
  const list = (some: Links['links']): VNode => (
    <ul class="holders">
      {some.map(({ url, linkedAs }) => (
        <li key={url}>
          <PageLink id={id} url={url} />
          {linkedAs !== page.url && <span class="clamped muted small">as {readableUrl(linkedAs)}</span>}
        </li>
      ))}
    </ul>
  );
  return (
    <>
      <p class="muted small">
        Linked from {hasMore && 'at least '}
        {plural(links.length, 'page')}:
      </p>
      {list(links.slice(0, HOLDERS_SHOWN))}
      {links.length > HOLDERS_SHOWN && (
        <details>
          <summary>{formatCount(links.length - HOLDERS_SHOWN)} more</summary>
          {list(links.slice(HOLDERS_SHOWN))}
        </details>
      )}
    </>
  );
}

function BrokenLink({ crawl, page }: { crawl: Crawl; page: Page }): VNode {
  const { url, reason, httpStatus } = page;
  const links = useQuery(url, () => api().links(crawl.id, url), { revision: following(crawl).revision });
  return (
    <li>
      <div class="title spread">
        <PageLink id={crawl.id} url={url} />
        <span class="badge" data-tone="failed">
          {reason === 'http-error' ? `HTTP ${httpStatus}` : reason && describeReason(reason)}
        </span>
      </div>
      <Loaded query={links}>{(found) => <Holders id={crawl.id} page={page} {...found} />}</Loaded>
    </li>
  );
}

export function Broken({ crawl, query: { cursor } }: ViewProps): VNode {
  const { id, counts } = crawl;
  const list = useQuery(`${id} ${cursor}`, () => api().listPages(id, { state: 'failed', cursor, limit: URLS_SHOWN }), {
    revision: following(crawl).revision,
  });
  return (
    <Card
      title="Broken links"
      hint={counts.failed > 0 && `${plural(counts.failed, 'URL')} failed. Open one to see what to do.`}
    >
      <Loaded query={list}>
        {({ pages, nextCursor }) => (
          <>
            {pages.length === 0 && <Empty icon="check" title="No broken links" />}
            <ol class="entries">
              {pages.map((page) => (
                <BrokenLink key={page.url} crawl={crawl} page={page} />
              ))}
            </ol>
            <Pager cursor={cursor} next={nextCursor} addressOf={(cursor) => crawlAddress(id, 'broken', { cursor })} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
