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
  return (
    <>
      <Card title="Limits and pace">
        <div class="fields four">
          <Input
            {...form}
            kind="amount"
            name="maxPages"
            label="Page limit"
            hint="URLs requested in a round."
            placeholder="10,000"
          />
          <Input
            {...form}
            kind="amount"
            name="maxDepth"
            label="Depth limit"
            hint="Links from a seed."
            placeholder="None"
          />
          <Input
            {...form}
            kind="amount"
            name="minutes"
            label="Time limit"
            hint="Minutes for a round."
            placeholder="None"
          />
          <Input
            {...form}
            kind="amount"
            name="delaySeconds"
            label="Delay"
            hint="Seconds between requests. A site may ask for more."
            placeholder="1"
          />
        </div>
      </Card>
      <Card title="Patterns" hint="One on each line. * stops at a slash, and ** does not.">
        <div class="fields">
          <Input {...form} kind="lines" name="include" label="Include only" placeholder="/docs/**" />
          <Input {...form} kind="lines" name="exclude" label="Exclude" placeholder="*.pdf" />
        </div>
      </Card>
      <Card title="Recrawls and search">
        <div class="fields">
          <Field label="Recrawl" hint="Later rounds report what was added, modified or removed.">
            {(control) => (
              <select {...control} {...binding(form, 'schedule')}>
                <option value="never">{describeSchedule(null)}</option>
                <Options labels={SCHEDULES} />
              </select>
            )}
          </Field>
          {draft.schedule === 'cron' && (
            <Input
              {...form}
              name="cron"
              label="Cron expression"
              hint="Five fields, in UTC."
              placeholder="0 3 * * 1"
              required
            />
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
