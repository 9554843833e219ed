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
import { VersionDiff, Versions } from './versions.tsx';

/** More would make the tab hang. */
const CHARS_SHOWN = 200_000;

/** Null for a body that has no text. */
async function loadMarkdown(id: string, url: string, version: number | undefined): Promise<string | null> {
  try {
    return await (await api().content(id, url, 'markdown', { version })).text();
  } catch (error) {
    if (error instanceof ApiError && error.code === 'invalid-request') return null;
    throw error;
  }
}

const fileNameOf = (url: string): string =>
  `${shortUrl(url)
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 80)}.md`;

interface ContentProps {
  id: string;
  page: Explanation;
  as: string | undefined;
  /** By default, the present one. */
  version: number | undefined;
}

/** Other text, such as JSON, comes as it was sent. A page that is gone has no type. */
const isReadAsMarkdown = ({ contentType, contentHash }: Explanation): boolean =>
  !contentHash || /html|markdown|pdf|officedocument/.test(contentType ?? '');

function Forms({ id, page, as, version }: ContentProps): VNode {
  const { find } = useRoute().query;
  const addressAs = (as?: string): string =>
    crawlAddress(id, 'page', { url: page.url, version: version?.toString(), as, find });
  const texts: Record<string, string> = isReadAsMarkdown(page)
    ? { Formatted: addressAs(), Markdown: addressAs('source') }
    : { Text: addressAs() };
  return <Choices label="Form" current={addressAs(as)} links={{ ...texts, Diff: addressAs('diff') }} />;
}

function Comparison(props: ContentProps): VNode {
  const { id, page, version } = props;
  return (
    <>
      <div class="toolbar">
        <Forms {...props} />
      </div>
      <div class="stack comparison">
        <VersionDiff id={id} url={page.url} version={version ?? page.version ?? 1} />
      </div>
    </>
  );
}

function Content(props: ContentProps): VNode {
  const { id, page, as, version } = props;
  const { url, contentHash } = page;
  const { find } = useRoute().query;
  const content = useQuery(`${url} ${contentHash} ${version}`, () => loadMarkdown(id, url, version));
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
              <Forms {...props} />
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
              {isReadAsMarkdown(page) && as !== 'source' ? (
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

function KnownPage({
  crawl,
  url,
  as,
  version,
}: { crawl: Crawl; url: string } & Pick<ContentProps, 'as' | 'version'>): VNode {
  const { id } = crawl;
  const Body = as === 'diff' ? Comparison : Content;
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
            {(page.state !== 'fetched' || page.advice || page.noText) && <Verdict id={id} page={page} />}
            {version && (version !== page.version || !page.contentHash) && (
              <Notice tone="info">This is version {version}, and not the page as it is now.</Notice>
            )}
            {(page.contentHash || version) && <Body id={id} page={page} as={as} version={version} />}
          </Card>
          <div class="stack">
            {page.version !== null && (
              <Versions id={id} page={page} shown={version ?? (page.contentHash ? page.version : null)} as={as} />
            )}
            <Details id={id} page={page} />
            <Chain id={id} page={page} />
          </div>
        </div>
      )}
    </Loaded>
  );
}

export function PageView({ crawl, query: { url, as, version } }: ViewProps): VNode {
  return url ? (
    <KnownPage crawl={crawl} url={url} as={as} version={Number(version) || undefined} />
  ) : (
    <NotFound what="view" />
  );
}
