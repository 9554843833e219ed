import type { VNode } from 'preact';
import { formatCount } from '../../../client/format.ts';
import type { Crawl } from '../../../client/index.ts';
import { readableUrl } from '../../text/urls.ts';
import { SCOPES } from '../../text/words.ts';
import { Form } from '../../ui/form.tsx';
import { Card, Facts } from '../../ui/parts.tsx';
import { Notice, Refusal } from '../../ui/states.tsx';
import { OptionFields } from '../start/option-fields.tsx';
import { useEditor } from './editor.ts';
import type { ViewProps } from './props.ts';

const URLS_SHOWN = 10;

function listOf(urls: string[], total = urls.length): string {
  const more = total > URLS_SHOWN ? [`and ${formatCount(total - URLS_SHOWN)} more`] : [];
  return [...urls.slice(0, URLS_SHOWN).map(readableUrl), ...more].join('\n');
}

function Origins({ crawl: { options, seedCount, joinedScope, presets } }: { crawl: Crawl }): VNode {
  const facts = {
    Seeds: listOf(options.seeds, seedCount),
    Scope: SCOPES[options.scope],
    'Joined the scope': listOf(joinedScope),
    Presets: listOf(presets.map(({ name, base }) => `${name} under ${base}`)),
    'User agent': options.userAgent,
  };
  return (
    <Card title="How it started">
      <Facts facts={facts} />
    </Card>
  );
}

export function Settings({ crawl, onChange }: ViewProps): VNode {
  const { draft, setDraft, save, isBusy, isSaved, error } = useEditor(crawl, onChange);
  const isCancelled = crawl.status === 'cancelled';
  return (
    <div class="split start">
      <Form onSubmit={save}>
        <fieldset class="stack" disabled={isCancelled}>
          {isCancelled && <Notice tone="info">A cancelled crawl cannot be changed.</Notice>}
          <OptionFields draft={draft} onChange={setDraft} />
          <Refusal error={error} />
          <div class="buttons">
            <button type="submit" class="button primary" aria-busy={isBusy}>
              Save
            </button>
            <span class="muted" role="status">
              {isSaved ? 'Saved.' : 'A wider limit or pattern starts the crawl again where it stopped.'}
            </span>
          </div>
        </fieldset>
      </Form>
      <Origins crawl={crawl} />
    </div>
  );
}
