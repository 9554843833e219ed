// Reads a TOML file of crawls. No message quotes a value, since any may be a secret.

import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { parse, TomlError } from 'smol-toml';
import type { ApplyRequest } from '../../client/index.ts';
import { AMBIGUOUS_NUMBER, looksLikeThousands } from '../../client/typed-numbers.ts';
import type { Path } from '../../core/apply/resources.ts';
import { UsageError } from './exit.ts';

const REFERENCE = /\$\$\{|\$\{(?:([A-Za-z_]\w*)\})?/g;
const TEXT_OR_COMMENT = /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*/gs;
const BARE_NUMBER = /(?<==\s*)\+?\d[\d.,]*\d(?!\w)/g;

const hasThousands = (line: string): boolean => line.match(BARE_NUMBER)?.some(looksLikeThousands) ?? false;

function refuse(path: Path, problem: string): never {
  const parts = path.map((part) =>
    typeof part === 'number' ? `[${part}]` : `.${/^[\w-]+$/.test(part) ? part : JSON.stringify(part)}`,
  );
  throw new UsageError(`${parts.join('').slice(1)}: ${problem}`);
}

/** A line's number, with its table and key as far as they can be made out. */
function placeOf(lines: string[], line: number): string {
  const upTo = lines.slice(0, line);
  const tables = upTo.map((each) => /^\s*\[+\s*(crawls\b[^\]=]*)\]/.exec(each)?.[1]);
  const start = tables.findLastIndex(Boolean);
  const keys = upTo.slice(start + 1).map((each) => /^\s*([\w.-]+)\s*=(?!=|\s*$)/.exec(each)?.[1]);
  const key = [tables[start], keys.findLast(Boolean)].filter(Boolean).join('.');
  return `line ${line}${key && `, at or after ${key}`}`;
}

function parseToml(text: string): Record<string, unknown> {
  const lines = text.split('\n');
  const garbled = lines.findIndex((line) => /[\0\uFFFD]/.test(line) && !/^\s*#/.test(line));
  if (garbled >= 0) throw new UsageError(`${placeOf(lines, garbled + 1)}: this is not UTF-8. Save the file as UTF-8.`);
  try {
    return parse(text, { unsafeKeyBehaviour: 'throw' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const line = lines[error.line - 1] ?? '';
    const hints = [
      /[“”„‘’]/.test(line) ? ' The line has curly quotes, and TOML takes only straight ones.' : '',
      /[^\S \t\r]/.test(line) ? ' The line has a no-break space, or another unusual one.' : '',
      /=\s*\$\{/.test(line) ? ' A variable goes in quotes, also for a number.' : '',
      hasThousands(line) ? ` ${AMBIGUOUS_NUMBER}` : '',
    ];
    // The rest of the message quotes the lines around the fault.
    throw new UsageError(`${placeOf(lines, error.line)}: ${error.message.split('\n')[0]}.${hints.join('')}`);
  }
}

/** `text` is sound TOML. */
function refuseDottedThousands(text: string): void {
  const lines = text.replace(TEXT_OR_COMMENT, (quoted) => quoted.replace(/[^\n]/g, '')).split('\n');
  const at = lines.findIndex(hasThousands);
  if (at >= 0) throw new UsageError(`${placeOf(text.split('\n'), at + 1)}: ${AMBIGUOUS_NUMBER}`);
}

/** Variables are put in after parsing, so that a value is never read as TOML. `found` gains the paths that had one. */
function withVariables(value: unknown, path: Path, env: NodeJS.ProcessEnv, found: Path[]): unknown {
  if (value instanceof Date) refuse(path, 'no option takes a date. If it is text, put it in quotes');
  if (typeof value === 'number' && !Number.isFinite(value)) refuse(path, 'must be a finite number');
  // TOML takes each dot in a table's name for a table inside it.
  if (Array.isArray(value) && path.length > 3 && path.at(-1) === 'seeds')
    refuse(path, 'seeds go right under [crawls.NAME]. A name with a dot needs quotes, as in [crawls."example.com"]');
  if (Array.isArray(value)) return value.map((each, place) => withVariables(each, [...path, place], env, found));
  if (typeof value === 'object' && value !== null) {
    const entries = Object.entries(value).map(([key, each]) => {
      if (key.includes('${')) refuse([...path, key], 'a variable can stand only in a value');
      return [key, withVariables(each, [...path, key], env, found)];
    });
    return Object.fromEntries(entries);
  }
  if (typeof value !== 'string') return value;
  return value.replace(REFERENCE, (match, name: string | undefined) => {
    if (match === '$${') return '${';
    if (!name) refuse(path, `a variable is written \${NAME}. For a literal \${, write $\${`);
    const text = env[name];
    if (typeof text !== 'string') refuse(path, `the variable ${name} is not set`);
    if (text.trim() === '') refuse(path, `the variable ${name} is empty`);
    found.push(path.slice(1));
    return text;
  });
}

export function parseSettings(bytes: Uint8Array, env: NodeJS.ProcessEnv): ApplyRequest {
  const text = legacyHookDecode(bytes, 'utf-8');
  const { crawls = {}, ...rest } = parseToml(text);
  refuseDottedThousands(text);
  const [stray] = Object.keys(rest);
  if (stray !== undefined) refuse([stray], 'only [crawls.NAME] tables belong in this file');
  if (Array.isArray(crawls) || Object.keys(crawls as object).length === 0)
    throw new UsageError('it has no [crawls.NAME] table');
  const fromVariables: Path[] = [];
  return { crawls: withVariables(crawls, ['crawls'], env, fromVariables) as ApplyRequest['crawls'], fromVariables };
}

export function readSettingsFile(file: string): ApplyRequest {
  try {
    return parseSettings(readFileSync(file), process.env);
  } catch (error) {
    throw new UsageError(`${file}: ${(error as Error).message}`);
  }
}
