// What a crawl says of pages that were not rendered.

import { type Advice, raise, refetch, setRender } from './actions.ts';
import type { Content } from './messages.ts';
import type { Options } from './options.ts';

/** `futile`: rendering added nothing to the others of its shape. */
export type Unrendered = 'never' | 'no-browser' | 'cap' | 'timeout' | 'failed' | 'futile';

const CAUSES: Record<Unrendered, (options: Options) => string> = {
  never: () => 'render is "never"',
  'no-browser': () => 'there is no browser to render with',
  cap: ({ maxBrowserSeconds }) => `maxBrowserSeconds (${maxBrowserSeconds}) was used up`,
  timeout: () => 'rendering took too long',
  failed: () => 'rendering failed',
  futile: () => 'rendering added nothing to pages of the same shape',
};

const REMEDIES: Record<Unrendered, (options: Options, url: string) => Advice> = {
  never: () => ['Set render to "auto".', setRender('auto')],
  'no-browser': () => [
    'Locally, install Chromium or Chrome and start edgecrawl again; deployed, add the [browser] binding to wrangler.toml. Then recrawl.',
  ],
  cap: ({ maxBrowserSeconds }) => ['Raise maxBrowserSeconds.', raise('maxBrowserSeconds', maxBrowserSeconds)],
  timeout: ({ timeoutMs }, url) => [
    `Raise timeoutMs from ${timeoutMs}, or lower delayMs on a site of your own, and recrawl.`,
    refetch(url, raise('timeoutMs', timeoutMs)),
  ],
  failed: (_, url) => ["The page's detail says why. Mend that, and recrawl.", refetch(url)],
  futile: () => ['Set render to "always".', setRender('always')],
};

export const remedyFor = (cause: Unrendered, options: Options, url = ''): Advice => REMEDIES[cause](options, url);
export const describeUnrendered = (cause: Unrendered, options: Options): string => CAUSES[cause](options);

/** A page with text of its own lacks nothing that the crawl was asked for, under `never`. */
export const missedRenderingOf = ({ unrendered, noText, derived }: Content): Unrendered | undefined =>
  noText || derived || unrendered !== 'never' ? unrendered : undefined;

export function renderNotesOf(counts: Partial<Record<Unrendered, number>>, options: Options): string[] {
  return (Object.entries(counts) as [Unrendered, number][]).flatMap(([cause, count]) => {
    const pages =
      count === 1 ? '1 page that seems to need JavaScript was' : `${count} pages that seem to need JavaScript were`;
    return count > 0 ? `${pages} not rendered: ${CAUSES[cause](options)}. ${remedyFor(cause, options)[0]}` : [];
  });
}
