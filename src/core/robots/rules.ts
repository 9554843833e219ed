import { normalizeUrl } from '../url/normalize.ts';
import { pathAndQueryOf } from '../url/parts.ts';
import { AccessRules } from './access.ts';
import { chooseGroup, preambleOf } from './groups.ts';
import { type Line, readLines } from './lines.ts';
import { comparablePath } from './path-pattern.ts';
import { type ContentSignals, compileSignals } from './signals.ts';

/** What one origin's robots.txt tells one crawler. Only the path and query of a URL are read. */
export interface RobotsRules {
  crawlDelayMs: number | null;
  /** Resolved, normalized and without repeats. */
  sitemaps: string[];
  /** Null if the URL is allowed, else the deciding line as the site wrote it. */
  forbids(normalizedUrl: string, match: 'standard' | 'substring'): string | null;
  /** Null if no Content-Signal line covers the URL. */
  signalsFor(normalizedUrl: string): ContentSignals | null;
}

const SECONDS = /^\+?(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[+-]?\d+)?/i;
const MAX_QUOTED_LENGTH = 300;

/** The longest usable delay. One too large to count is clamped, so that it still reads as too long. */
function crawlDelayMsOf(lines: Line[]): number | null {
  let longest: number | null = null;
  for (const { value } of lines) {
    const seconds = SECONDS.exec(value)?.[0].replace(',', '.');
    if (seconds !== undefined) longest = Math.max(longest ?? 0, Math.round(Number(seconds) * 1000));
  }
  return longest === null ? null : Math.min(longest, Number.MAX_SAFE_INTEGER);
}

function sitemapsOf(lines: Line[], origin: string): string[] {
  const base = normalizeUrl('/robots.txt', origin).url ?? undefined;
  const named = lines.filter((line) => line.field === 'sitemap' && line.value !== '');
  return [...new Set(named.flatMap((line) => normalizeUrl(line.value, base).url ?? []))];
}

/** The line is stored with every URL that it refuses. */
function shorten(line: string): string {
  return line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH).toWellFormed()}…` : line;
}

/** Reads a robots.txt by RFC 9309. The first token of `userAgent` selects the group. */
export function parseRobots(text: string, origin: string, userAgent: string): RobotsRules {
  const lines = readLines(text);
  const group = chooseGroup(lines, userAgent);
  const access = new AccessRules(group.rules);
  const signalsForAll = preambleOf(lines).filter((line) => line.field === 'content-signal');
  const signalsAt = compileSignals(signalsForAll, group.signals);
  /** A URL that waits for its turn is asked about again and again. */
  let last: { url: string; match: string; line: string | null } | undefined;
  return {
    crawlDelayMs: crawlDelayMsOf(group.delays),
    sitemaps: sitemapsOf(lines, origin),
    forbids(normalizedUrl, match) {
      if (last?.url === normalizedUrl && last.match === match) return last.line;
      const path = comparablePath(pathAndQueryOf(normalizedUrl));
      const line = path === '/robots.txt' ? null : access.forbids(path, match);
      last = { url: normalizedUrl, match, line: line === null ? null : shorten(line) };
      return last.line;
    },
    signalsFor: (normalizedUrl) => signalsAt(comparablePath(pathAndQueryOf(normalizedUrl))),
  };
}
