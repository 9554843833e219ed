// One crawl's table in a file of settings, and how its parts are named without quoting a variable's value.

import { z } from 'zod';
import { invalid, RequestError } from '../crawl/errors.ts';
import type { Options, SeedInput } from '../crawl/options.ts';
import { AMBIGUOUS_NUMBER, looksLikeThousands } from '../crawl/typed-numbers.ts';
import type { Path } from './resources.ts';

export interface Settings {
  name: string;
  options: Partial<Options>;
  seeds: SeedInput[];
  fromVariables: Path[];
}

export const NOT_QUOTED = 'cannot be used. The reason is left out, since it would quote the value of a variable';

/** As TOML writes it, but for the places in lists. */
export const keyOf = (path: Path): string =>
  path
    .map((part) => (typeof part === 'number' ? `[${part}]` : `.${/^[\w-]+$/.test(part) ? part : JSON.stringify(part)}`))
    .join('')
    .slice(1);

/** A list is shown whole or not at all. */
export function hiddenKeysOf({ fromVariables }: Pick<Settings, 'fromVariables'>): string[] {
  const keys = fromVariables.map((path) => {
    const list = path.findIndex((part) => typeof part === 'number');
    return keyOf(list < 0 ? path : path.slice(0, list));
  });
  return [...new Set(keys)].sort();
}

/** Puts the crawl before the key with which a refusal begins. */
export function inCrawl(name: string, error: unknown): never {
  if (!(error instanceof RequestError)) throw error;
  const joint = /^\w\S*: /.test(error.message) ? '.' : ': ';
  throw new RequestError(error.code, keyOf(['crawls', name.slice(0, 100)]) + joint + error.message);
}

function typesAt(schema: z.core.$ZodType | undefined, path: Path): string[] {
  if (!(schema instanceof z.ZodType)) return [];
  const { def } = (schema as unknown as z.core.$ZodTypes)._zod;
  const [part, ...rest] = path;
  if ('innerType' in def) return typesAt(def.innerType, path);
  if (def.type === 'union') return def.options.flatMap((option) => typesAt(option, path));
  if (part === undefined) return [def.type === 'literal' ? typeof def.values[0] : def.type];
  if (def.type === 'object') return typesAt(def.shape[part], rest);
  return typesAt(def.type === 'array' ? def.element : def.type === 'record' ? def.valueType : undefined, rest);
}

const inside = (value: unknown, part: string | number): unknown =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, part) ? Reflect.get(value, part) : undefined;

/** A variable is text. Where only a number or a boolean will do, it is read as one, or left for the schema to refuse. */
export function readScalars(schema: z.ZodType, table: unknown, paths: Path[]): void {
  for (const path of paths) {
    const [holder, last = ''] = [path.slice(0, -1).reduce(inside, table), path.at(-1)];
    const text = inside(holder, last);
    if (typeof text !== 'string') continue;
    const types = typesAt(schema, path);
    if (types.includes('number') && looksLikeThousands(text)) invalid(`${keyOf(path)}: ${AMBIGUOUS_NUMBER}`);
    const isNumber = types.includes('number') && /^\s*-?\d+(\.\d+)?\s*$/.test(text);
    const isBoolean = types.includes('boolean') && /^\s*(true|false)\s*$/.test(text);
    if (isNumber || isBoolean) Reflect.set(holder as object, last, isNumber ? Number(text) : text.includes('true'));
  }
}
