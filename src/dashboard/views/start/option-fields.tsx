import type { ComponentChildren, VNode } from 'preact';
import { describeSchedule } from '../../text/words.ts';
import { Field, Options } from '../../ui/form.tsx';
import { Card } from '../../ui/parts.tsx';
import { INTERVALS } from './draft.ts';
import { FoldedFields } from './folded-fields.tsx';
import { binding, type DraftProps, Input } from './inputs.tsx';

const SCHEDULES = {
  ...Object.fromEntries(INTERVALS.map((everySeconds) => [everySeconds, describeSchedule({ everySeconds })])),
  interval: 'At another interval',
  adaptive: describeSchedule({ adaptive: true }),
  cron: 'By a cron expression',
};

export function NameField(form: DraftProps): VNode {
  return <Input {...form} name="name" label="Name" hint="Optional. It stands for the crawl in lists and commands." />;
}

/** `preview` goes under the selectors. */
export function OptionFields({ preview, ...form }: DraftProps & { preview?: ComponentChildren }): VNode {
  const { draft, onChange } = form;
  const bind = binding.bind(null, form);
  return (
    <>
      <Card title="Limits and pace">
        <div class="fields four">
          <Field label="Page limit" hint="URLs requested in a round.">
            {(control) => <input {...control} {...bind('maxPages')} type="number" min={1} placeholder="10,000" />}
          </Field>
          <Field label="Depth limit" hint="Links from a seed.">
            {(control) => <input {...control} {...bind('maxDepth')} type="number" min={0} placeholder="None" />}
          </Field>
          <Field label="Time limit" hint="Minutes for a round.">
            {(control) => (
              <input {...control} {...bind('minutes')} type="number" min={0} step="any" placeholder="None" />
            )}
          </Field>
          <Field label="Delay" hint="Seconds between requests. A site may ask for more.">
            {(control) => (
              <input {...control} {...bind('delaySeconds')} type="number" min={0} step="any" placeholder="1" />
            )}
          </Field>
        </div>
      </Card>
      <Card title="Patterns" hint="One on each line. * stops at a slash, and ** does not.">
        <div class="fields">
          <Field label="Include only">
            {(control) => (
              <textarea {...control} {...bind('include')} rows={2} placeholder="/docs/**" spellcheck={false} />
            )}
          </Field>
          <Field label="Exclude">
            {(control) => (
              <textarea {...control} {...bind('exclude')} rows={2} placeholder="*.pdf" spellcheck={false} />
            )}
          </Field>
        </div>
      </Card>
      <Card title="Recrawls and search">
        <div class="fields">
          <Field label="Recrawl" hint="Later rounds report what was added, modified or removed.">
            {(control) => (
              <select {...control} {...bind('schedule')}>
                <option value="never">{describeSchedule(null)}</option>
                <Options labels={SCHEDULES} />
              </select>
            )}
          </Field>
          {draft.schedule === 'cron' && (
            <Field label="Cron expression" hint="Five fields, in UTC.">
              {(control) => <input {...control} {...bind('cron')} type="text" placeholder="0 3 * * 1" required />}
            </Field>
          )}
          {draft.schedule === 'interval' && (
            <Input {...form} kind="amount" name="everyMinutes" label="Interval" hint="In minutes." required />
          )}
          {draft.schedule === 'adaptive' && (
            <>
              <Input
                {...form}
                kind="amount"
                name="fetchesPerDay"
                label="Fetches a day"
                hint="A budget for the whole crawl."
                placeholder="No budget"
              />
              <Input
                {...form}
                kind="amount"
                name="leastMinutes"
                label="Shortest interval"
                hint="Minutes between visits to a page."
                placeholder="60"
              />
              <Input
                {...form}
                kind="amount"
                name="mostMinutes"
                label="Longest interval"
                hint="Minutes, even if it never changes."
                placeholder="43,200"
              />
            </>
          )}
          <label class="check whole">
            <input
              type="checkbox"
              checked={draft.search}
              onChange={() => onChange({ ...draft, search: !draft.search })}
            />
            Build a search index, which adds to the cost
          </label>
        </div>
      </Card>
      <FoldedFields {...form} preview={preview} />
    </>
  );
}
