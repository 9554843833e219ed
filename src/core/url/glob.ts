const SLASH = 0x2f;
const ASCII = 128;

/**
 * The glob as a row of states, one bit each, where state n has matched n literal characters. All states advance
 * together, so a text costs its length times a 32nd of the glob's, however the wildcards fall.
 */
function compileStates(glob: string): (text: string) => boolean {
  const last = glob.replaceAll('*', '').length;
  const words = (last >> 5) + 1;
  const enteredBy = new Int32Array(ASCII * words);
  const keptBySlash = new Int32Array(words);
  const keptByOthers = new Int32Array(words);
  const mark = (bits: Int32Array, state: number, row = 0): void => {
    const word = row * words + (state >> 5);
    bits[word] = (bits[word] as number) | (1 << state);
  };
  for (let at = 0, state = 0; at < glob.length; at++) {
    if (glob[at] !== '*') mark(enteredBy, ++state, glob.charCodeAt(at));
    else mark(glob[at - 1] === '*' ? keptBySlash : keptByOthers, state);
  }

  const states = new Int32Array(words);
  return (text) => {
    states.fill(0)[0] = 1;
    for (let at = 0; at < text.length; at++) {
      const unit = text.charCodeAt(at);
      const kept = unit === SLASH ? keptBySlash : keptByOthers;
      let alive = 0;
      for (let word = 0, carry = 0; word < words; word++) {
        const before = states[word] as number;
        const entered = ((before << 1) | carry) & (enteredBy[unit * words + word] as number);
        alive |= states[word] = entered | (before & (kept[word] as number));
        carry = before >>> 31;
      }
      if (alive === 0) return false;
    }
    return ((states[words - 1] as number) & (1 << last)) !== 0;
  };
}

/** `*` stops at a slash, `**` does not, and all else is literal. Glob and text are ASCII, as escaped URLs are. */
export function compileGlob(glob: string): (text: string) => boolean {
  const literals = glob.split('*');
  const [head = '', tail = ''] = [literals[0], literals.at(-1)];
  const longest = literals.reduce((one, other) => (other.length > one.length ? other : one));
  let matches: ((text: string) => boolean) | undefined;
  return (text) => {
    // Most texts fail these, and most globs then need no states.
    if (!text.startsWith(head) || !text.endsWith(tail) || !text.includes(longest)) return false;
    matches ??= compileStates(glob);
    return matches(text);
  };
}
