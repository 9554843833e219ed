import { comparableEscapes } from './escapes.ts';
import { compileGlob } from './glob.ts';
import { normalizeUrl } from './normalize.ts';
import { hostnameOf, originOf, pathAndQueryOf, pathOf } from './parts.ts';

function lastSegmentOf(url: string): string {
  const path = pathOf(url);
  return path.slice(path.lastIndexOf('/') + 1);
}

function lastSegmentAndQueryOf(url: string): string {
  return pathAndQueryOf(url).slice(pathOf(url).lastIndexOf('/') + 1);
}

function toPunycode(label: string): string {
  const { url } = normalizeUrl(`http://${label}/`);
  return url === null ? label : hostnameOf(url);
}

/** Spells the scheme and host of a whole-URL glob as the normalizer would. */
function normalizeUrlGlob(glob: string): string {
  const [, origin, rest = ''] = /^([a-z*]+:\/\/[^/?]*)(.*)$/is.exec(glob) ?? [];
  if (origin === undefined) return glob;
  const { url } = normalizeUrl(origin);
  if (url !== null) return originOf(url) + (rest[0] === '/' ? rest : `/${rest}`);
  const wildOrigin = origin.toLowerCase().replace(/[^./:*]+/g, (label) => {
    return /\P{ASCII}/u.test(label) ? toPunycode(label) : label;
  });
  return wildOrigin + (rest === '' && !origin.endsWith('**') ? '/' : rest);
}

/** The glob to run, and the part of a URL that it is held against. */
function interpret(pattern: string): [glob: string, partOf: (url: string) => string] {
  if (pattern[0] === '/') return [pattern, pathAndQueryOf];
  if (pattern.includes('://')) return [normalizeUrlGlob(pattern), (url) => url];
  if (pattern.includes('/')) return [pattern[0] === '*' ? pattern : `/${pattern}`, pathAndQueryOf];
  return [pattern, pattern.includes('?') ? lastSegmentAndQueryOf : lastSegmentOf];
}

/** Compiles globs into a function that gives the first one to match a URL, as it was written. */
export function firstMatching(patterns: string[]): (normalizedUrl: string) => string | null {
  if (patterns.length === 0) return () => null;
  const compiled = patterns.map((pattern) => {
    const [glob, partOf] = interpret(pattern);
    return { pattern, partOf, matches: compileGlob(comparableEscapes(glob)) };
  });
  return (normalizedUrl) => {
    const url = comparableEscapes(normalizedUrl);
    return compiled.find(({ partOf, matches }) => matches(partOf(url)))?.pattern ?? null;
  };
}

const MAX_QUOTED_PATTERNS = 5;

/** Compiles a function that gives null for an allowed URL, else a sentence that says why it is not. */
export function compilePatterns(include: string[], exclude: string[]): (normalizedUrl: string) => string | null {
  const firstIncluding = firstMatching(include);
  const firstExcluding = firstMatching(exclude);
  const quoted = include.slice(0, MAX_QUOTED_PATTERNS).map((pattern) => `"${pattern}"`);
  const more = include.length > quoted.length ? ` and ${include.length - quoted.length} more` : '';
  const notIncluded = `The URL matches no include pattern: ${quoted.join(', ')}${more}.`;
  return (normalizedUrl) => {
    const excluding = firstExcluding(normalizedUrl);
    if (excluding !== null) return `The URL matches the exclude pattern "${excluding}".`;
    return include.length > 0 && firstIncluding(normalizedUrl) === null ? notIncluded : null;
  };
}
