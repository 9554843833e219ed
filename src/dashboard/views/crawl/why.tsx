import type { VNode } from 'preact';
import type { Crawl } from '../../../client/index.ts';
import { crawlAddress, go } from '../../state/route.ts';
import { QueryForm } from '../../ui/form.tsx';
import { Card } from '../../ui/parts.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Chain, Details, useExplanation, Verdict } from './explanation.tsx';
import type { ViewProps } from './props.ts';

function Answer({ crawl, url }: { crawl: Crawl; url: string }): VNode {
  const { id } = crawl;
  return (
    <Loaded query={useExplanation(crawl, url)}>
      {(page) => (
        <div class="split start">
          <div class="stack">
            <section class="card" aria-label="Answer" aria-live="polite">
              <Verdict id={id} page={page} />
              {page.contentHash && (
                <div class="pager">
                  <a class="button" href={crawlAddress(id, 'page', { url: page.url })}>
                    Read the page
                  </a>
                </div>
              )}
            </section>
            <Chain id={id} page={page} />
          </div>
          <Details id={id} page={page} />
        </div>
      )}
    </Loaded>
  );
}

export function Why({ crawl, query: { url } }: ViewProps): VNode {
  return (
    <>
      <Card title="Why is a URL missing?">
        <QueryForm
          label="URL to ask about"
          value={url}
          verb="Explain"
          onAsk={(url) => go(crawlAddress(crawl.id, 'why', { url }))}
        />
        {!url && (
          <Empty icon="search" title="Ask about any URL">
            The answer names the robots.txt line, pattern, limit or error that decided, even for a URL that the crawl
            never saw.
          </Empty>
        )}
      </Card>
      {url && <Answer crawl={crawl} url={url} />}
    </>
  );
}
