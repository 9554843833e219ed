import type { VNode } from 'preact';
import { ApiError, type Crawl, type Explanation } from '../../../client/index.ts';
import { saveFile } from '../../state/download.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress, useRoute } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { readableUrl, shortUrl } from '../../text/urls.ts';
import { Icon } from '../../ui/icon.tsx';
import { Markdown } from '../../ui/markdown.tsx';
import { Finding, Marked, stretchOf } from '../../ui/marks.tsx';
import { Card, Choices, OutwardLink } from '../../ui/parts.tsx';
import { Empty, Loaded, NotFound, Notice } from '../../ui/states.tsx';
import { Chain, Details, useExplanation, Verdict } from './explanation.tsx';
import type { ViewProps } from './props.ts';

/** More would make the tab hang. */
const CHARS_SHOWN = 200_000;

/** Null for a body that has no text. */
async function loadMarkdown(id: string, url: string): Promise<string | null> {
  try {
    return await (await api().content(id, url, 'markdown')).text();
  } catch (error) {
    if (error instanceof ApiError && error.code === 'invalid-request') return null;
    throw error;
  }
}

const fileNameOf = (url: string): string =>
  `${shortUrl(url)
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 80)}.md`;

function Content({ id, page, as }: { id: string; page: Explanation; as: string | undefined }): VNode {
  const { url, contentHash, contentType } = page;
  const { find } = useRoute().query;
  const content = useQuery(`${url} ${contentHash}`, () => loadMarkdown(id, url));
  const addressAs = (as?: string): string => crawlAddress(id, 'page', { url, as, find });
  // Other text, such as JSON, comes as it was sent.
  const isMarkdown = /html|markdown/.test(contentType ?? '');
  return (
    <Loaded query={content}>
      {(text) => {
        if (!text?.trim())
          return (
            <Empty icon="file" title="This page has no text">
              A WARC export holds its body.
            </Empty>
          );
        const shown = stretchOf(text, CHARS_SHOWN, find);
        return (
          <>
            <div class="toolbar spread">
              {isMarkdown && (
                <Choices
                  label="Form"
                  current={addressAs(as)}
                  links={{ Formatted: addressAs(), Markdown: addressAs('source') }}
                />
              )}
              <button type="button" class="button" onClick={() => saveFile(fileNameOf(url), text)}>
                <Icon name="download" /> Download
              </button>
            </div>
            {shown !== text && (
              <Notice tone="info">
                This page is long, so only {text.startsWith(shown) ? 'its start' : 'the part with the match'} is shown.
                The download has all of it.
              </Notice>
            )}
            <Finding find={find}>
              {isMarkdown && as !== 'source' ? (
                <Markdown source={shown} />
              ) : (
                <pre class="source">
                  <Marked text={shown} />
                </pre>
              )}
            </Finding>
          </>
        );
      }}
    </Loaded>
  );
}

function KnownPage({ crawl, url, as }: { crawl: Crawl; url: string; as: string | undefined }): VNode {
  const { id } = crawl;
  return (
    <Loaded query={useExplanation(crawl, url)}>
      {(page) => (
        <div class="split start">
          <Card>
            <header>
              <div>
                <h2 class="large">
                  <bdi>{page.title || shortUrl(page.url)}</bdi>
                </h2>
                <OutwardLink url={page.url}>
                  {readableUrl(page.url)} <Icon name="outward" />
                </OutwardLink>
              </div>
            </header>
            {page.state !== 'fetched' && <Verdict id={id} page={page} />}
            {page.contentHash && <Content id={id} page={page} as={as} />}
          </Card>
          <div class="stack">
            <Details id={id} page={page} />
            <Chain id={id} page={page} />
          </div>
        </div>
      )}
    </Loaded>
  );
}

export function PageView({ crawl, query: { url, as } }: ViewProps): VNode {
  return url ? <KnownPage crawl={crawl} url={url} as={as} /> : <NotFound what="view" />;
}
