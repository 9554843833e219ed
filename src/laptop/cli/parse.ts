// Parsers for flag values. The server checks the ranges of crawl options, so that they are stated once.
import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { InvalidArgumentError } from 'commander';
import { AMBIGUOUS_NUMBER, looksLikeThousands } from '../../client/typed-numbers.ts';

export function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

/** A program may print a duration with three decimals, but not a count. */
export function count(text: string): number {
  if (looksLikeThousands(text)) throw new InvalidArgumentError(AMBIGUOUS_NUMBER);
  return number(text);
}

export function numberBetween(least: number, most: number): (text: string) => number {
  return (text) => {
    const value = number(text);
    if (value < least || value > most) throw new InvalidArgumentError(`It must be from ${least} to ${most}.`);
    return value;
  };
}

export function port(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number, with no thousands separator.');
  return numberBetween(0, 65_535)(text);
}

/** An empty one, as from a variable that is not set, would listen everywhere. */
export function hostAddress(text: string): string {
  const bare = text.trim().replace(/^\[(.*)\]$/, '$1');
  if (isIP(bare) || (/^[\w.-]+$/.test(bare) && !/^(?:[\d.]+|0x.*)$/i.test(bare))) return bare;
  throw new InvalidArgumentError('It must be an IP address or a host name, with no port.');
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function nameOrJsonFile(text: string): unknown {
  if (!/[./\\]/.test(text)) return text;
  try {
    return JSON.parse(legacyHookDecode(readFileSync(text), 'utf-8'));
  } catch (error) {
    throw new InvalidArgumentError(`It must be a name, or a file of JSON: ${(error as Error).message}`);
  }
}

/** For a flag that is repeated with `NAME=VALUE` or `Name: value`. A mistake can put the secret in either half. */
export function pairs(
  separator: string,
  names = /^[\w!#$%&'*+.^`|~-]+$/,
): (text: string, earlier?: Record<string, string>) => Record<string, string> {
  return (text, earlier) => {
    const at = text.indexOf(separator);
    const name = text.slice(0, Math.max(0, at)).trim();
    if (!names.test(name))
      throw new InvalidArgumentError(`It must be a name with no spaces, then "${separator}", then a value.`);
    return { ...earlier, [name]: text.slice(at + 1).trim() };
  };
}

/** Commander quotes what it could not use, and that may be a secret typed in the wrong place. */
export function withoutValues(message: string): string {
  return message
    .replace(/(?:argument|value) '.*'( from env '\w+')?( is invalid)/s, 'value$1$2')
    .replace(/^(error: unknown (?:option|command) '(?:-[^-]|[\w-]*)).*'/s, "$1'")
    .replace(/( but got \d+): .*/s, '$1.\n');
}
