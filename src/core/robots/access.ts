import robotsParser from 'robots-parser';
import type { Line } from './lines.ts';
import { compilePathPattern, matchesAnywhere, matchesAt, type PathPattern, spellingsOf } from './path-pattern.ts';
import { isTooCostly, PatternIndex } from './pattern-index.ts';

interface Rule {
  allows: boolean;
  pattern: PathPattern;
  written: string;
}

// robots-parser answers only for its own origin. It is given paths, so any fixed one serves.
const PARSER_ORIGIN = 'http://robots.invalid';
// Its work is the rules' length times the path's, which a hostile file can push to seconds a URL.
const MAX_PARSER_STEPS = 50_000;

/** The longest pattern wins, and Allow wins a tie. */
function byPrecedence(a: Rule, b: Rule): number {
  return b.pattern.text.length - a.pattern.text.length || Number(b.allows) - Number(a.allows);
}

function askParser(rules: Rule[], path: string): Rule | undefined {
  const lines = rules.map((rule) => `${rule.allows ? 'Allow' : 'Disallow'}: ${rule.pattern.text}`);
  const parser = robotsParser(`${PARSER_ORIGIN}/robots.txt`, `User-agent: *\n${lines.join('\n')}`);
  // Lines count from 1, and the first is User-agent.
  return rules[parser.getMatchingLineNumber(PARSER_ORIGIN + path) - 2];
}

function decidingRule(candidates: Rule[], path: string): Rule | undefined {
  const rules = candidates.filter((rule) => path.includes(rule.pattern.longestPiece));
  if (rules.length === 0) return undefined;
  const steps = rules.reduce((sum, rule) => sum + rule.pattern.text.length * path.length, 0);
  // robots-parser also loses a final `?`.
  if (steps <= MAX_PARSER_STEPS && !path.endsWith('?')) return askParser(rules, path);
  return rules.sort(byPrecedence).find((rule) => matchesAt(rule.pattern, path, 0));
}

/** Refusing is the polite answer when the rules cannot be checked in reasonable time. */
function refuseUnchecked(rules: Rule[]): string | null {
  const rule = rules.find(({ allows }) => !allows);
  return rule ? `${rule.written} (one of ${rules.length} rules, too many to check against so long a URL)` : null;
}

/** One crawler's Allow and Disallow lines. Paths come from `comparablePath`; an answer is the forbidding line. */
export class AccessRules {
  readonly #index: PatternIndex<Rule>;
  readonly #floating: Rule[];

  constructor(lines: Line[]) {
    const rules = lines
      .filter((line) => line.value !== '')
      .flatMap(({ field, value, written }) =>
        spellingsOf(value).map(
          (text): Rule => ({ allows: field === 'allow', pattern: compilePathPattern(text), written }),
        ),
      );
    this.#index = new PatternIndex(rules);
    // `/$` means the home page, not every folder.
    this.#floating = rules.filter((rule) => !rule.allows && rule.pattern.text !== '/$').sort(byPrecedence);
  }

  forbids(path: string, match: 'standard' | 'substring'): string | null {
    const candidates = this.#index.candidatesFor(path);
    if (isTooCostly(candidates, path)) return refuseUnchecked(candidates) ?? this.#forbidsFurtherAlong(path, match);
    const rule = decidingRule(candidates, path);
    return rule?.allows === false ? rule.written : this.#forbidsFurtherAlong(path, match, rule);
  }

  /** Under `substring`, a Disallow that matches further along the path competes with the Allow that won. */
  #forbidsFurtherAlong(path: string, match: 'standard' | 'substring', allowing?: Rule): string | null {
    if (match === 'standard') return null;
    if (isTooCostly(this.#floating, path)) return refuseUnchecked(this.#floating);
    const rule = this.#floating.find(({ pattern }) => matchesAnywhere(pattern, path));
    return rule && (!allowing || byPrecedence(rule, allowing) < 0) ? rule.written : null;
  }
}
