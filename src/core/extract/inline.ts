import { inSlices } from './slices.ts';

/** How a stretch of text is set. */
export interface Style {
  strong?: boolean;
  emphasis?: boolean;
  struck?: boolean;
  code?: boolean;
  href?: string;
  /** Markup of the renderer's own, which is not escaped. */
  verbatim?: boolean;
}

/** Text in one style, or an image with its description. */
export interface Run {
  text: string;
  style: Style;
  src?: string;
}

const SPECIAL = /[\\`*[\]<~]|&(?=#|\w*(?:;|$))|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
const MAYBE_SPECIAL = /[\\`*[\]<~&_]/;
const PUNCTUATION = /[\p{P}\p{S}\p{Cs}]/u;
/** Renderers disagree about symbols and rarer punctuation, so only these are trusted beside a delimiter. */
const BOUNDARY = /[ !-)+-/:-@[-`{-}，。、：；！？（）“”‘’—]/;

const escapeText = (text: string): string =>
  MAYBE_SPECIAL.test(text) ? inSlices(text, (slice) => slice.replace(SPECIAL, '\\$&')) : text;

/** Keeps a line from being read as a heading, quote, list, rule or table. */
export function escapeLineStart(line: string): string {
  return line.replace(/^(?:[#>+=|-]|:(?=-))/, '\\$&').replace(/^(\d{1,9})([.)])(?= |$)/, '$1\\$2');
}

/** A run of backticks longer than any in the code. */
export function fenceFor(code: string, shortest: number): string {
  let length = shortest;
  if (code.includes('`')) for (const [ticks] of code.matchAll(/`+/g)) length = Math.max(length, ticks.length + 1);
  return '`'.repeat(length);
}

export function plainLine(runs: Run[]): string {
  return runs.map((run) => run.text).join('');
}

export function markdownLine(runs: Run[]): string {
  const parts: string[] = [];
  for (const group of groupsOf(runs, (run) => run.style.href)) {
    const href = group[0]?.style.href;
    const text = emphasized(group);
    const link = href ? around(text, (label) => `[${label}](${destination(href)})`) : text;
    // A `!` would turn the link after it into an image.
    if (link.startsWith('[') && parts.at(-1)?.endsWith('!')) parts.push(`${parts.pop()?.slice(0, -1)}\\!`);
    parts.push(link);
  }
  return parts.join('');
}

function destination(url: string): string {
  return url.replace(/[ <>`|]/g, encodeURIComponent).replace(/[\\()]|&(?=#?\w+;)/g, '\\$&');
}

function delimiterOf({ style }: Run): string {
  return style.struck ? '~~' : (style.strong ? '**' : '') + (style.emphasis ? '*' : '');
}

/** Emphasis that Markdown could not close is left out, as its asterisks would show. */
function emphasized(runs: Run[]): string {
  const groups = groupsOf(runs, delimiterOf);
  const texts = groups.map(withCode);
  const parts: string[] = [];
  let pending: Run[] = [];
  let before = ' ';
  groups.forEach((group, i) => {
    const delimiter = delimiterOf(group[0] as Run);
    const text = texts[i] as string;
    if (delimiter && canDelimit(before, text, texts[i + 1]?.[0] ?? ' ')) {
      const marked = around(text, (inner) => delimiter + inner + delimiter);
      parts.push(withCode(pending), marked);
      pending = [];
      before = marked.at(-1) as string;
    } else {
      // Set together with its neighbours, or two code spans could touch and read as one.
      for (const run of group) pending.push(run);
      before = text.at(-1) ?? before;
    }
  });
  return parts.length === 0 && texts.length === 1 ? (texts[0] as string) : parts.join('') + withCode(pending);
}

function canDelimit(before: string, text: string, after: string): boolean {
  const fits = (outer: string, inner: string): boolean =>
    inner === ' ' || BOUNDARY.test(outer) || !(PUNCTUATION.test(inner) || outer === '*' || outer === '~');
  return text.trim() !== '' && fits(before, text[0] as string) && fits(after, text.at(-1) as string);
}

function withCode(runs: Run[]): string {
  let line = '';
  for (const group of groupsOf(runs, (run) => (run.src || run.style.verbatim ? run : Boolean(run.style.code)))) {
    const { src, style } = group[0] as Run;
    const text = plainLine(group);
    // In a code span, `]:` could make a link a definition, and `\|` could end a table's cell.
    const isCode = style.code && !text.includes('\\|') && !(style.href && text.includes(']:'));
    if (src) line += `![${escapeText(text)}](${destination(src)})`;
    else if (style.verbatim) line += text;
    else line += isCode ? around(text, codeSpan) : escapeText(text);
  }
  return line;
}

function codeSpan(code: string): string {
  const fence = fenceFor(code, 1);
  return fence.length > 1 ? `${fence} ${code} ${fence}` : fence + code + fence;
}

/** Marks up text, leaving the spaces at its ends outside. */
function around(text: string, mark: (inner: string) => string): string {
  const inner = text.trim();
  if (!inner) return text;
  return (text.startsWith(' ') ? ' ' : '') + mark(inner) + (text.endsWith(' ') ? ' ' : '');
}

function groupsOf(runs: Run[], keyOf: (run: Run) => unknown): Run[][] {
  const groups: Run[][] = [];
  let lastKey: unknown;
  for (const run of runs) {
    const key = keyOf(run);
    if (groups.length > 0 && key === lastKey) groups.at(-1)?.push(run);
    else groups.push([run]);
    lastKey = key;
  }
  return groups;
}
