/** Put before each match. Indexed text holds no control characters. */
const MARK = '\u0001';
const SNIPPET_CHARS = 220;
const LEAD_CHARS = 60;
const LONGEST_WORD = 20;

/** The stretch of an excerpt that holds the most matches, cut between words where there are any. */
export function snippetOf(excerpt: string): string {
  const pieces = excerpt.split(MARK);
  const text = pieces.join('');
  let length = 0;
  const matches = pieces.slice(0, -1).map((piece) => {
    length += piece.length;
    return length;
  });
  const matchesFrom = (from: number): number =>
    matches.filter((at) => at >= from && at < from + SNIPPET_CHARS - LEAD_CHARS).length;
  const best = matches.reduce((one, other) => (matchesFrom(other) > matchesFrom(one) ? other : one), matches[0] ?? 0);

  let start = Math.max(0, best - LEAD_CHARS);
  let end = Math.min(text.length, start + SNIPPET_CHARS);
  if (start > 0) start += text.slice(start, start + LONGEST_WORD).indexOf(' ') + 1;
  const lastSpace = text.lastIndexOf(' ', end);
  if (end < text.length && lastSpace > end - LONGEST_WORD) end = lastSpace;
  const cut = text.slice(start, end).replace(/\p{Surrogate}/gu, '');
  return `${start > 0 ? '…' : ''}${cut.trim()}${end < text.length ? '…' : ''}`;
}
