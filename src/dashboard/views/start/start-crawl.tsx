import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Crawl } from '../../../client/index.ts';
import { useAction } from '../../state/action.ts';
import { crawlAddress, go, useTitle } from '../../state/route.ts';
import { forgetUnsaved, useUnsaved } from '../../state/unsaved.ts';
import { SCOPES } from '../../text/words.ts';
import { Field, Form, Options } from '../../ui/form.tsx';
import { Card } from '../../ui/parts.tsx';
import { Refusal } from '../../ui/states.tsx';
import { EMPTY_DRAFT, editsBetween, isSame } from './draft.ts';
import { inFormWords } from './labels.ts';
import { NameField, OptionFields } from './option-fields.tsx';
import { keepRejected } from './rejected.tsx';
import { SeedInput } from './seed-input.tsx';
import { type Seeds, startWith } from './seeds.ts';

type Scope = Crawl['options']['scope'];

export function StartCrawl(): VNode {
  const [seeds, setSeeds] = useState<Seeds>({ text: '', files: [] });
  const [scope, setScope] = useState<Scope>('host');
  const [draft, setDraft] = useState(EMPTY_DRAFT);
  const { run, isBusy, error } = useAction();
  // Sending the same form again, after an answer was lost, must not start a second crawl.
  const idempotencyKey = useMemo(() => crypto.getRandomValues(new Uint32Array(4)).join('-'), [seeds, scope, draft]);
  useUnsaved(seeds.text.trim() !== '' || seeds.files.length > 0 || !isSame(draft, EMPTY_DRAFT));
  useTitle('New crawl');

  async function start(): Promise<void> {
    const request = { scope, ...editsBetween(EMPTY_DRAFT, draft) };
    const { id, rejected } = await startWith(seeds, request, idempotencyKey);
    keepRejected(id, rejected);
    forgetUnsaved();
    go(crawlAddress(id));
  }

  return (
    <Form class="stack narrow" onSubmit={() => run(start)}>
      <h1>New crawl</h1>
      <Card title="Where to start">
        <div class="fields">
          <SeedInput seeds={seeds} onChange={setSeeds} />
          <Field label="Scope" hint="Which links to follow, judged from the seeds.">
            {(control) => (
              <select {...control} value={scope} onInput={(event) => setScope(event.currentTarget.value as Scope)}>
                <Options labels={SCOPES} />
              </select>
            )}
          </Field>
          <NameField draft={draft} onChange={setDraft} />
        </div>
      </Card>
      <OptionFields draft={draft} onChange={setDraft} />
      <div class="submit stack">
        <Refusal error={inFormWords(error)} />
        <div class="buttons">
          <button type="submit" class="button primary" aria-busy={isBusy}>
            Start the crawl
          </button>
          <span class="muted small">robots.txt is always obeyed.</span>
        </div>
      </div>
    </Form>
  );
}
