// Options that were read from the API can be sent back as they are: a hidden value stands for the stored one.

import { invalid } from './errors.ts';
import { type Options, optionsSchema } from './options.ts';
import { HIDDEN, restoreSecrets } from './secrets.ts';

const originOfUrlIn = (option: unknown): string | undefined =>
  URL.parse((option as { url?: string } | null)?.url ?? '')?.origin;

/** Header names are the same in any case. */
function valueAt(options: Partial<Options>, path: string[]): unknown {
  return path.reduce<unknown>((value, name) => {
    const entries = Object.entries(value ?? {});
    return (entries.find(([key]) => key === name) ??
      entries.find(([key]) => key.toLowerCase() === name.toLowerCase()))?.[1];
  }, options);
}

/** Throws if a hidden value has nothing to stand for, or would take a secret to an origin that it was not given for. */
export function withStoredSecrets(given: Partial<Options>, stored: Partial<Options> | null): Partial<Options> {
  return restoreSecrets(optionsSchema, given, (path, value) => {
    const [field, option, secret] = [path.join('.'), path[0] as keyof Options, valueAt(stored ?? {}, path)];
    // An engine's error may be shown with `Bearer [hidden]` in it.
    if (!stored || value !== HIDDEN)
      invalid(`${field}: holds ${HIDDEN}, which is how a secret is shown. Give the value itself.`);
    if (typeof secret !== 'string')
      invalid(`${field}: is shown as hidden, and no value is stored. Give the value itself.`);
    if (option !== 'headers' && originOfUrlIn(given[option]) !== originOfUrlIn(stored[option]))
      invalid(`${field}: a hidden value does not move to another origin. Give the value itself.`);
    return secret;
  }) as Partial<Options>;
}
