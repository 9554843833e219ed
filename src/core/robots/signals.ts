import type { Line } from './lines.ts';
import { compilePathPattern, matchesAt, type PathPattern } from './path-pattern.ts';
import { isTooCostly, PatternIndex } from './pattern-index.ts';

type Purpose = 'search' | 'ai-input' | 'ai-train';
export type ContentSignals = Partial<Record<Purpose, boolean>>;

interface Signal {
  pattern: PathPattern;
  purpose: Purpose;
  permits: boolean;
  isInGroup: boolean;
}

const SIGNAL = /(?:^|[\s,;])(search|ai-input|ai-train)\s*=\s*(yes|no)\b/g;

function readSignals({ value }: Line, isInGroup: boolean): Signal[] {
  const path = /^[/*]\S*/.exec(value)?.[0] ?? '';
  const pattern = compilePathPattern(path || '/');
  return Array.from(value.slice(path.length).toLowerCase().matchAll(SIGNAL), ([, purpose, answer]) => {
    return { pattern, purpose: purpose as Purpose, permits: answer === 'yes', isInGroup };
  });
}

/** The longest path wins, then the crawler's own group, then a refusal. */
function byPrecedence(a: Signal, b: Signal): number {
  const byPath = b.pattern.text.length - a.pattern.text.length;
  return byPath || Number(b.isInGroup) - Number(a.isInGroup) || Number(a.permits) - Number(b.permits);
}

/** Compiles Content-Signal lines into a function of a path from `comparablePath`. */
export function compileSignals(forAll: Line[], inGroup: Line[]): (path: string) => ContentSignals | null {
  const index = new PatternIndex([
    ...forAll.flatMap((line) => readSignals(line, false)),
    ...inGroup.flatMap((line) => readSignals(line, true)),
  ]);
  return (path) => {
    const candidates = index.candidatesFor(path);
    const applying = isTooCostly(candidates, path)
      ? candidates.filter((signal) => !signal.permits)
      : candidates.filter((signal) => matchesAt(signal.pattern, path, 0));
    if (applying.length === 0) return null;
    const signals: ContentSignals = {};
    for (const { purpose, permits } of applying.sort(byPrecedence)) signals[purpose] ??= permits;
    return signals;
  };
}
