import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Crawl, Preview } from '../../../client/index.ts';
import { useAction } from '../../state/action.ts';
import { api } from '../../state/session.ts';
import { Field } from '../../ui/form.tsx';
import { PageLink } from '../../ui/parts.tsx';
import { Notice, Refusal } from '../../ui/states.tsx';
import { type Draft, readingOf } from '../start/draft.ts';
import { inFormWords } from '../start/labels.ts';

const CHARS_SHOWN = 20_000;

const cut = (text: string): string => (text.length > CHARS_SHOWN ? `${text.slice(0, CHARS_SHOWN)}…` : text);

/** Tries the form's selectors on a stored page. It stands inside the form, so Enter must not reach that. */
export function SelectorPreview({ crawl, draft }: { crawl: Crawl; draft: Draft }): VNode {
  const [url, setUrl] = useState(crawl.options.seeds[0] ?? '');
  const [shown, setShown] = useState<Preview & { asked: string }>();
  const { run, isBusy, error } = useAction();
  const asked = JSON.stringify([url, draft.only, draft.without, draft.fields]);
  const preview = (): Promise<boolean> =>
    run(async () => setShown({ ...(await api().preview(crawl.id, { url: url.trim(), ...readingOf(draft) })), asked }));
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    preview();
  };
  return (
    <div class="stack whole">
      <Field label="Try them on a stored page" hint="This fetches nothing, and changes nothing.">
        {(control) => (
          <div class="row">
            <input
              {...control}
              type="text"
              value={url}
              spellcheck={false}
              onKeyDown={onKeyDown}
              onInput={({ currentTarget }) => setUrl(currentTarget.value)}
            />
            <button type="button" class="button" aria-busy={isBusy} onClick={preview}>
              Preview
            </button>
          </div>
        )}
      </Field>
      <Refusal error={inFormWords(error)} />
      {shown && !error && (
        <section class="preview" aria-label="Preview" aria-live="polite">
          {shown.asked !== asked && (
            <Notice tone="info">This is from before your last edit. Press Preview again.</Notice>
          )}
          <PageLink id={crawl.id} url={shown.url} />
          {Object.keys(shown.fields).length > 0 && (
            <>
              <h3>Fields</h3>
              <pre>{cut(JSON.stringify(shown.fields, null, 2))}</pre>
            </>
          )}
          <h3>Main content</h3>
          <pre>{cut(shown.markdown || 'It has no text.')}</pre>
        </section>
      )}
    </div>
  );
}
