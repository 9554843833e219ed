// Advice in a form that a program can carry out.
import { z } from 'zod';
import { patchSchema } from './options.ts';

const editSchema = patchSchema.pick({
  maxPages: true,
  maxDepth: true,
  maxSeconds: true,
  maxBytes: true,
  maxCrawlDelayMs: true,
  maxBrowserSeconds: true,
  timeoutMs: true,
  delayMs: true,
  render: true,
});
type Edit = z.infer<typeof editSchema>;

const callSchema = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['add-seed', 'refetch']), url: z.string() }),
  z.object({ type: z.literal('reopen-shape'), host: z.string(), shape: z.string() }),
  z.object({ type: z.literal('recrawl'), accept: z.boolean() }),
  z.object({ type: z.literal('resume') }),
]);

export const actionSchema = z
  .object({
    label: z.string().describe('For a button.'),
    edit: editSchema.optional().describe('PATCH the crawl with this first.'),
    call: callSchema.optional().describe('Then call the route of this name.'),
  })
  .meta({ id: 'Action' });
export type AdvisedAction = z.infer<typeof actionSchema>;

/** A sentence, and the ways to follow it. Null stands for one that cannot be taken now. */
export type Advice = [sentence: string, ...actions: (AdvisedAction | null)[]];

/** A cancelled crawl can take none. */
export const actionsOf = ([, ...actions]: Advice, status: string): AdvisedAction[] =>
  status === 'cancelled' ? [] : actions.filter((action) => action !== null);

export const addSeed = (url: string): AdvisedAction => ({ label: 'Add it as a seed', call: { type: 'add-seed', url } });

export const refetch = (url: string, first?: AdvisedAction | null): AdvisedAction => ({
  ...first,
  label: first ? `${first.label} and fetch it again` : 'Fetch it again',
  call: { type: 'refetch', url },
});

export const recrawl = (status: string, accept = false): AdvisedAction | null =>
  status === 'completed'
    ? { label: accept ? 'Accept the site as it is now' : 'Recrawl now', call: { type: 'recrawl', accept } }
    : null;

export const setRender = (render: 'auto' | 'always'): AdvisedAction => ({
  label: `Set render to "${render}"`,
  edit: { render },
});

/** To `wanted`, or as near as the option allows. Null if it is there already. */
export function raise(
  name: Exclude<keyof Edit, 'render'>,
  from: number | null,
  wanted = 2 * (from ?? 0),
): AdvisedAction | null {
  const tooBig = editSchema.safeParse({ [name]: wanted }).error?.issues.find((issue) => issue.code === 'too_big');
  const to = Number(tooBig?.maximum ?? wanted);
  return to > (from ?? 0) ? { label: `Raise ${name} to ${to.toLocaleString('en')}`, edit: { [name]: to } } : null;
}
