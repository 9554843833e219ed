// What became of a URL, in the pieces that the page and why views share.

import type { VNode } from 'preact';
import { formatBytes } from '../../../client/format.ts';
import type { ChainStep, Crawl, Explanation } from '../../../client/index.ts';
import { following } from '../../state/pace.ts';
import { type Query, useQuery } from '../../state/query.ts';
import { api } from '../../state/session.ts';
import { readableUrl } from '../../text/urls.ts';
import { describeReason } from '../../text/words.ts';
import { Badge, Card, Facts, PageLink, Time } from '../../ui/parts.tsx';
import { Actions } from './actions.tsx';

const VERDICTS: Record<Explanation['state'], string> = {
  fetched: 'It was fetched',
  queued: 'It is waiting for its turn',
  redirected: 'It redirects to another URL',
  failed: 'It failed',
  skipped: 'It was skipped',
  unknown: 'The crawl does not know it',
};

const STEPS: Record<ChainStep['via'], string> = {
  seed: 'Seed',
  link: 'Links to',
  redirect: 'Redirects to',
  sitemap: 'Sitemap',
  'sitemap-entry': 'Lists',
};

const NO_TEXT: Record<NonNullable<Explanation['noText']>, string> = {
  'needs-javascript': 'It needs JavaScript',
  'no-text-layer': 'It has only pictures of text',
  encrypted: 'It is encrypted',
  damaged: 'It is damaged',
  'too-large': 'It is too large',
  'unsupported-type': 'Its type cannot be read',
};

const ROLES: Record<NonNullable<Explanation['role']>, string> = {
  view: 'Another view of a page',
  list: 'A list of pages',
  preset: 'No content, by its preset',
};

interface Props {
  id: string;
  page: Explanation;
}

export const useExplanation = (crawl: Crawl, url: string): Query<Explanation> =>
  useQuery(url, () => api().explain(crawl.id, url), { revision: following(crawl).revision });

export function Verdict({ id, page: { state, reason, detail, advice, actions, redirectTo } }: Props): VNode {
  return (
    <div class="verdict">
      <div class="title">
        <h3>{reason ? describeReason(reason) : VERDICTS[state]}</h3>
        <Badge name={state} />
      </div>
      {detail && <p>{detail}</p>}
      {advice && (
        <p>
          <strong>What to do:</strong> {advice}
        </p>
      )}
      <Actions id={id} actions={actions} />
      {redirectTo && <PageLink id={id} url={redirectTo} />}
    </div>
  );
}

export function Chain({ id, page: { chain } }: Props): VNode | null {
  if (chain.length === 0) return null;
  return (
    <Card title="How the crawl got here">
      <ol class="chain">
        {chain.map(({ url, via }) => (
          <li key={via + url}>
            <span class="muted small">{STEPS[via]}</span> <PageLink id={id} url={url} />
          </li>
        ))}
      </ol>
    </Card>
  );
}

export function Details({ id, page }: Props): VNode | null {
  if (page.depth === null) return null;
  const facts = {
    'HTTP status': page.httpStatus,
    Type: page.contentType,
    Size: page.bytes !== null && formatBytes(page.bytes) + (page.truncated ? ', cut short' : ''),
    Fetched: page.fetchedAt && <Time at={page.fetchedAt} />,
    Rendered: page.rendered && 'In a browser',
    'No text': page.noText && NO_TEXT[page.noText],
    Role: page.role && ROLES[page.role],
    Indexable: page.state === 'fetched' && (page.indexable ? 'Yes' : 'No'),
    Depth: page.depth,
    Shape: page.shape && <code>{readableUrl(page.shape)}</code>,
    Language: page.language,
    Description: page.description && <bdi>{page.description}</bdi>,
    Canonical: page.canonical && <PageLink id={id} url={page.canonical} />,
    'Copy of': page.duplicateOf && <PageLink id={id} url={page.duplicateOf} />,
    Robots: page.noindex && 'noindex',
    'Changes a day': page.changesPerDay?.toPrecision(2),
    'Next visit': page.nextVisitAt && <Time at={page.nextVisitAt} />,
  };
  return (
    <Card title="Details">
      <Facts facts={facts} />
    </Card>
  );
}
