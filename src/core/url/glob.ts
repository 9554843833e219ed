interface Step {
  crossesSlashes: boolean;
  literal: string;
}

/** Where the text can stand after one more wildcard and its literal. Positions ascend, and none is tried twice. */
function advance(text: string, positions: number[], { crossesSlashes, literal }: Step): number[] {
  const next: number[] = [];
  let found = -1;
  let limit = -1;
  for (const position of positions) {
    if (position <= limit) continue;
    const slash = crossesSlashes ? -1 : text.indexOf('/', position);
    limit = slash < 0 ? text.length : slash;
    if (found < position) found = text.indexOf(literal, position);
    while (found >= 0 && found <= limit) {
      next.push(found + literal.length);
      found = found < text.length ? text.indexOf(literal, found + 1) : -1;
    }
    if (found < 0) break;
  }
  return next;
}

/** `*` stops at a slash, `**` does not, and all else is literal. It never backtracks, as a regular expression would. */
export function compileGlob(glob: string): (text: string) => boolean {
  const head = glob.split('*', 1)[0] ?? '';
  const tail = glob.slice(glob.lastIndexOf('*') + 1);
  const steps = Array.from(glob.matchAll(/\*(\*+)?([^*]*)/g), ([, moreStars, literal = '']): Step => {
    return { crossesSlashes: moreStars !== undefined, literal };
  });
  return (text) => {
    if (!text.startsWith(head) || !text.endsWith(tail)) return false;
    let positions = [head.length];
    for (const step of steps) {
      positions = advance(text, positions, step);
      if (positions.length === 0) return false;
    }
    return positions.at(-1) === text.length;
  };
}
