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
// Its work is up to the rules' length times the path's, which a hostile file can push to seconds a URL.
const MAX_PARSER_STEPS = 20_000;

/** The longest pattern wins, and Allow wins a tie. */
function byPrecedence(a: Rule, b: Rule): number {
  return b.pattern.text.length - a.pattern.text.length || Number(b.allows) - Number(a.allows);
}

/** Hands robots-parser the group, in the spelling that paths have, and answers with the rule that decides. */
function parserFor(rules: Rule[]): (path: string) => Rule | undefined {
  const lines = rules.map((rule) => `${rule.allows ? 'Allow' : 'Disallow'}: ${rule.pattern.text}`);
  const parser = robotsParser(`${PARSER_ORIGIN}/robots.txt`, `User-agent: *\n${lines.join('\n')}`);
  // Lines count from 1, and the first is User-agent.
  return (path) => rules[parser.getMatchingLineNumber(PARSER_ORIGIN + path) - 2];
}

/** robots-parser passes over the path once for a rule, and once more for each character from its first `*` on. */
const passesFor = ({ text, head }: PathPattern): number => 1 + text.length - head.length;

/** Refusing is the polite answer when the rules cannot be checked in reasonable time. */
function refuseUnchecked(rules: Rule[]): string | null {
  const rule = rules.find(({ allows }) => !allows);
  return rule ? `${rule.written} (one of ${rules.length} rules, too many to check against so long a URL)` : null;
}

/** One crawler's Allow and Disallow lines. Paths come from `comparablePath`; an answer is the forbidding line. */
export class AccessRules {
  readonly #index: PatternIndex<Rule>;
  readonly #floating: Rule[];
  readonly #rules: Rule[];
  #askParser: ((path: string) => Rule | undefined) | undefined;
  readonly #parserPasses: number;

  constructor(lines: Line[]) {
    const rules = lines
      .filter((line) => line.value !== '')
      .flatMap(({ field, value, written }) =>
        spellingsOf(value).map(
          (text): Rule => ({ allows: field === 'allow', pattern: compilePathPattern(text), written }),
        ),
      );
    this.#rules = rules;
    this.#parserPasses = rules.reduce((passes, rule) => passes + passesFor(rule.pattern), 0);
    this.#index = new PatternIndex(rules);
    // `/$` means the home page, not every folder.
    this.#floating = rules.filter((rule) => !rule.allows && rule.pattern.text !== '/$').sort(byPrecedence);
  }

  forbids(path: string, match: 'standard' | 'substring'): string | null {
    const candidates = this.#index.candidatesFor(path);
    if (candidates.length === 0) return this.#forbidsFurtherAlong(path, match);
    let rule: Rule | undefined;
    // robots-parser also loses a final `?`.
    if (this.#parserPasses * path.length <= MAX_PARSER_STEPS && !path.endsWith('?')) {
      this.#askParser ??= parserFor(this.#rules);
      rule = this.#askParser(path);
    } else {
      if (isTooCostly(candidates, path)) return refuseUnchecked(candidates) ?? this.#forbidsFurtherAlong(path, match);
      [rule] = candidates.filter(({ pattern }) => matchesAt(pattern, path, 0)).sort(byPrecedence);
    }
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
