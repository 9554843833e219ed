// A cell stores a bare number, and its style says whether that is a price, a share or a date.
import { format, isDateFormat } from 'numfmt';
import { MAX_DEFINITIONS } from './limits.ts';
import type { Part } from './package.ts';

/** Excel's own limits. */
const MAX_PATTERN_CHARS = 255;
const MAX_PATTERNS = 1000;
const DIGITS = 15;
const DAYS_FROM_1900_TO_1904 = 1462;
const DAYS_FROM_1900_TO_1970 = 25_569;
const DAY_MS = 86_400_000;
const DATE = 'yyyy-mm-dd';

/** How programs spell out the short date, which each reader sees in the order of their own country. */
const SHORT_DATE = /^m\/d\/yy(?:yy)?(?![a-z])/i;
const ELAPSED = /\[(?:h+|m+|s+)\]/i;

type Pattern = string | ((days: number) => string);

/** For the ids that are dates in Japan and Korea, but times in China or Taiwan. Only the value tells which. */
function dateOr(time: string): Pattern {
  return (days) => (days < 1 ? time : Number.isInteger(days) ? DATE : `${DATE} ${time}`);
}

const all = (ids: number[], pattern: Pattern): [number, Pattern][] => ids.map((id) => [id, pattern]);
/** Files name these by their ids alone. A currency that depends on the reader's country is left out. */
const BUILT_IN = new Map<number, Pattern>([
  ...all([1], '0'),
  ...all([2], '0.00'),
  ...all([3], '#,##0'),
  ...all([4], '#,##0.00'),
  ...all([5, 6, 37, 38, 41, 42], '#,##0;(#,##0)'),
  ...all([7, 8, 39, 40, 43, 44], '#,##0.00;(#,##0.00)'),
  ...all([9], '0%'),
  ...all([10], '0.00%'),
  ...all([11], '0.00E+00'),
  ...all([12], '# ?/?'),
  ...all([13], '# ??/??'),
  ...all([14, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58], DATE),
  ...all([15], 'd-mmm-yy'),
  ...all([16], 'd-mmm'),
  ...all([17], 'mmm-yy'),
  ...all([18], 'h:mm AM/PM'),
  ...all([19], 'h:mm:ss AM/PM'),
  ...all([20, 32], 'h:mm'),
  ...all([21, 33], 'h:mm:ss'),
  ...all([34, 52, 55], dateOr('h:mm')),
  ...all([35, 53, 56], dateOr('h:mm:ss')),
  ...all([22], `${DATE} h:mm`),
  ...all([45], 'mm:ss'),
  ...all([46], '[h]:mm:ss'),
  ...all([47], 'mm:ss.0'),
  ...all([48], '##0.0E+0'),
]);

export class NumberFormats {
  /** By the index of a style. */
  readonly #patterns: (Pattern | undefined)[] = [];
  readonly #countsFrom1904: boolean;

  constructor(styles: Part | undefined, countsFrom1904: boolean) {
    this.#countsFrom1904 = countsFrom1904;
    const patterns = new Map<number, Pattern | undefined>(BUILT_IN);
    for (const { name, parent, attributes } of styles?.trees('numFmt', 'xf') ?? []) {
      const { numFmtId, formatCode = '' } = attributes;
      if (parent?.name === 'numFmts' && patterns.size < MAX_PATTERNS)
        patterns.set(Number(numFmtId), usable(formatCode));
      else if (name === 'xf' && parent?.name === 'cellXfs' && this.#patterns.length < MAX_DEFINITIONS)
        this.#patterns.push(patterns.get(Number(numFmtId)));
    }
  }

  number(value: string, style: string | undefined): string {
    const number = value.trim() === '' ? Number.NaN : Number(value);
    if (!Number.isFinite(number)) return value;
    const pattern = this.#patternFor(number, style);
    // The digits after the fifteenth are the noise of binary fractions.
    if (pattern === undefined) return String(Number(number.toPrecision(DIGITS)));
    const isShifted = this.#countsFrom1904 && isDateFormat(pattern) && !ELAPSED.test(pattern);
    return shown(pattern, number + (isShifted ? DAYS_FROM_1900_TO_1904 : 0));
  }

  /** The strict format writes dates out. */
  date(value: string, style: string | undefined): string {
    const [, day = '1899-12-30', time = '00:00'] = /^(\d{4}-\d\d-\d\d)?T?(\d\d:[\d:.]+)?Z?$/.exec(value) ?? [
      '',
      '',
      '',
    ];
    const days = Date.parse(`${day}T${time}Z`) / DAY_MS + DAYS_FROM_1900_TO_1970;
    const pattern = this.#patternFor(days, style);
    return pattern === undefined || Number.isNaN(days) ? value : shown(pattern, days);
  }

  #patternFor(number: number, style: string | undefined): string | undefined {
    const pattern = this.#patterns[Number(style ?? 0)];
    return typeof pattern === 'function' ? pattern(number) : pattern;
  }
}

const shown = (pattern: string, number: number): string => format(pattern, number).trim();

function usable(pattern: string): string | undefined {
  if (pattern.length > MAX_PATTERN_CHARS || /^(?:general|@|)$/i.test(pattern)) return undefined;
  try {
    format(pattern, 1);
    return pattern.replace(SHORT_DATE, DATE);
  } catch {
    return undefined;
  }
}
