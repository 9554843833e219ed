// How the options in a file differ from a crawl's.

import { isDeepStrictEqual } from 'node:util';
import { invalid } from '../crawl/errors.ts';
import { DEFAULT_OPTIONS, type Options, optionsSchema, patchSchema } from '../crawl/options.ts';
import { HIDDEN, hideSecrets } from '../crawl/secrets.ts';
import type { Difference } from './resources.ts';
import { keyOf } from './settings.ts';

type Name = keyof Options;

interface Leaf {
  option: Name;
  key: string;
  value: unknown;
  isSecret: boolean;
}

/** Lists whose order means nothing. */
const SETS = /^(include|exclude|purposes|dedupe\.ignoreParams)$/;
const OWN_AGENT = /^edgecrawl\/\d+\.\d+\.\d+\S*$/;

/** Every value that is set, by its key. Header names are the same in any case. */
function leavesOf(options: Options): Map<string, Leaf> {
  const leaves = new Map<string, Leaf>();
  const walk = (value: unknown, shown: unknown, path: string[]): void => {
    if (value === null || value === undefined || (Array.isArray(value) && value.length === 0)) return;
    if (typeof value === 'object' && !Array.isArray(value)) {
      for (const [name, inner] of Object.entries(value)) walk(inner, Reflect.get(shown ?? {}, name), [...path, name]);
      return;
    }
    const key = keyOf(path);
    const leaf = { option: path[0] as Name, key, value, isSecret: shown === undefined || shown === HIDDEN };
    leaves.set(/^(destination\.)?headers\./.test(key) ? key.toLowerCase() : key, leaf);
  };
  walk(options, hideSecrets(optionsSchema, options), []);
  return leaves;
}

/** The secrets in each option that has some, in a form that does not depend on their order. */
export function secretsOf(options: Options): Record<string, unknown> {
  const secrets = [...leavesOf(options)].filter(([, { isSecret }]) => isSecret).sort(([a], [b]) => (a < b ? -1 : 1));
  const byOption = Map.groupBy(secrets, ([, { option }]) => option);
  return Object.fromEntries([...byOption].map(([name, own]) => [name, own.map(([key, { value }]) => [key, value])]));
}

/** A crawl keeps the agent of the release that started it, which is still the default for it. */
export function withDefaults(given: Partial<Options>, stored = DEFAULT_OPTIONS): Options {
  const userAgent = OWN_AGENT.test(stored.userAgent) ? stored.userAgent : DEFAULT_OPTIONS.userAgent;
  return { ...DEFAULT_OPTIONS, userAgent, ...given };
}

interface Discretion {
  /** Keys whose values came from variables, now or before. */
  hiddenKeys: string[];
  /** Whether the caller may learn that the secrets of this option are as it gave them. */
  mayCompare: (option: string) => boolean;
}

function typeOf(old: Leaf | undefined, next: Leaf | undefined, { mayCompare }: Discretion): Difference['type'] | null {
  if (!old || !next) return old ? 'removed' : 'added';
  if (old.isSecret && !mayCompare(old.option)) return 'replaced';
  const [before, after] = [old, next].map(({ key, value }) => (SETS.test(key) ? new Set(value as string[]) : value));
  return isDeepStrictEqual(before, after) ? null : 'changed';
}

/** The patch holds only options that differ, since one that is given again may start work anew. */
export function compareOptions(
  stored: Options,
  wanted: Options,
  discretion: Discretion,
): { changes: Difference[]; patch: Partial<Options> } {
  const [before, after] = [leavesOf(stored), leavesOf(wanted)];
  const hidden = new Set(discretion.hiddenKeys.map((key) => key.toLowerCase()));
  const changes: Difference[] = [];
  const patch: Partial<Options> = {};
  for (const [id, { key, option, isSecret }] of new Map([...before, ...after])) {
    const [old, next] = [before.get(id), after.get(id)];
    const type = typeOf(old, next, discretion);
    if (type === null) continue;
    const isHidden = isSecret || hidden.has(key.toLowerCase());
    changes.push(isHidden ? { key, type } : { key, type, old: old?.value, new: next?.value });
    Object.assign(patch, { [option]: wanted[option] });
  }
  return { changes, patch };
}

export function requireEditable(changes: Difference[]): void {
  for (const { key, old } of changes) {
    const [option = ''] = key.split('.');
    if (option === 'dedupe' ? key === 'dedupe.ignoreParams' : option in patchSchema.shape) continue;
    const present = old === undefined ? '' : `, and this one has ${JSON.stringify(old)}`;
    invalid(
      `${key}: cannot be changed once a crawl has begun${present}. Put it back, or start a crawl of another name.`,
    );
  }
}
