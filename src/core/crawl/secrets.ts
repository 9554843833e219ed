// An option's schema says which of its values are secrets, and everything that shows or stores options asks here.
import { z } from 'zod';

export const HIDDEN = '[hidden]';

interface Secret {
  /** Host objects are given only the secrets that go to the crawled sites. */
  sentTo: 'sites' | 'elsewhere';
  /** It is left out of answers, where others show as `HIDDEN`. */
  isOmitted?: true;
}

const marks = z.registry<Secret>();

export function secret<Schema extends z.ZodType>(schema: Schema, mark: Secret): Schema {
  const marked = schema.clone();
  marks.add(marked as z.ZodType, mark);
  return marked;
}

type Replace = (mark: Secret, value: unknown, path: string[]) => unknown;

/** A copy of `value` with each secret replaced. One that becomes undefined is left out. */
function mapSecrets(schema: z.core.$ZodType, value: unknown, replace: Replace, path: string[] = []): unknown {
  if (value === null || value === undefined) return value;
  const mark = marks.get(schema);
  if (mark) return replace(mark, value, path);
  const map = (inner: z.core.$ZodType, each: unknown, ...name: string[]): unknown =>
    mapSecrets(inner, each, replace, [...path, ...name]);
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return map(def.innerType, value);
  if (def.type === 'pipe') return map(def.out, map(def.in, value));
  if (def.type === 'union') return def.options.reduce<unknown>((each, option) => map(option, each), value);
  if (def.type === 'array' && Array.isArray(value)) return value.map((each, at) => map(def.element, each, String(at)));
  if ((def.type !== 'object' && def.type !== 'record') || typeof value !== 'object' || Array.isArray(value))
    return value;
  const entries = Object.entries(value).map(([name, each]) => {
    const inner = def.type === 'record' ? def.valueType : Object.hasOwn(def.shape, name) && def.shape[name];
    return [name, inner ? map(inner, each, name) : each];
  });
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}

/** Replaces each secret that has `HIDDEN` in it. */
export const restoreSecrets = (
  schema: z.ZodType,
  value: unknown,
  storedAt: (path: string[], given: string) => string,
): unknown =>
  mapSecrets(schema, value, (_mark, each, path) =>
    typeof each === 'string' && each.includes(HIDDEN) ? storedAt(path, each) : each,
  );

export const hideSecrets = (schema: z.ZodType, value: unknown): unknown =>
  mapSecrets(schema, value, ({ isOmitted }) => (isOmitted ? undefined : HIDDEN));

/** Sets to null each option that holds a secret, unless all of its secrets are sent to `spared`. */
export function dropSecrets<Value extends object>(schema: z.ZodObject, options: Value, spared?: 'sites'): Value {
  const entries = Object.entries(options).map(([name, value]) => {
    let isDropped = false;
    const inner = schema.shape[name] as z.ZodType | undefined;
    if (inner) mapSecrets(inner, value, ({ sentTo }) => (isDropped ||= sentTo !== spared));
    return [name, isDropped ? null : value];
  });
  return Object.fromEntries(entries) as Value;
}
