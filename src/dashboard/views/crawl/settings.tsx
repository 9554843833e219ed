import type { VNode } from 'preact';
import { formatCount } from '../../../client/format.ts';
import type { Crawl } from '../../../client/index.ts';
import { useRights } from '../../state/access.ts';
import { readableUrl } from '../../text/urls.ts';
import { SCOPES } from '../../text/words.ts';
import { Form } from '../../ui/form.tsx';
import { Card, Facts } from '../../ui/parts.tsx';
import { Notice, Refusal } from '../../ui/states.tsx';
import { NameField, OptionFields } from '../start/option-fields.tsx';
import { useEditor } from './editor.ts';
import { SelectorPreview } from './preview.tsx';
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
  const { mayEdit } = useRights();
  const isFrozen = isCancelled || !mayEdit;
  return (
    <div class="split start">
      <Form onSubmit={save}>
        <fieldset class="stack" disabled={isFrozen}>
          {isCancelled && <Notice tone="info">A cancelled crawl cannot be changed.</Notice>}
          {!mayEdit && <Notice tone="info">This token may only read.</Notice>}
          <div class="card">
            <NameField draft={draft} onChange={setDraft} />
          </div>
          <OptionFields
            draft={draft}
            onChange={setDraft}
            preview={!isFrozen && <SelectorPreview crawl={crawl} draft={draft} />}
          />
          {!isFrozen && (
            <div class="submit stack">
              <Refusal error={error} />
              <div class="buttons">
                <button type="submit" class="button primary" aria-busy={isBusy}>
                  Save
                </button>
                <span class="muted" role="status">
                  {isSaved ? 'Saved.' : 'A wider limit or pattern starts the crawl again where it stopped.'}
                </span>
              </div>
            </div>
          )}
        </fieldset>
      </Form>
      <Origins crawl={crawl} />
    </div>
  );
}
