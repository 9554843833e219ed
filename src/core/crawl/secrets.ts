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

/** A copy of `value` with each secret replaced. One that becomes undefined is left out. */
function mapSecrets(schema: z.core.$ZodType, value: unknown, replace: (mark: Secret) => unknown): unknown {
  if (value === null || value === undefined) return value;
  const mark = marks.get(schema);
  if (mark) return replace(mark);
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return mapSecrets(def.innerType, value, replace);
  if (def.type === 'pipe') return mapSecrets(def.out, mapSecrets(def.in, value, replace), replace);
  if (def.type === 'union')
    return def.options.reduce<unknown>((each, option) => mapSecrets(option, each, replace), value);
  if (def.type === 'array' && Array.isArray(value)) return value.map((each) => mapSecrets(def.element, each, replace));
  if ((def.type !== 'object' && def.type !== 'record') || typeof value !== 'object' || Array.isArray(value))
    return value;
  const entries = Object.entries(value).map(([name, each]) => {
    const inner = def.type === 'record' ? def.valueType : Object.hasOwn(def.shape, name) && def.shape[name];
    return [name, inner ? mapSecrets(inner, each, replace) : each];
  });
  return Object.fromEntries(entries.filter(([, each]) => each !== undefined));
}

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
