import { decode, encodingOf } from '../body/charset.ts';
import { RequestError } from '../crawl/errors.ts';

const HEAD_CHARS = 4096;
/** Above the 1,048,576 rows of a sheet, all of which a spreadsheet may write. */
const MAX_LINES = 1_100_000;
const SAVE_AS_CSV = 'Save it as CSV, or as text with one URL a line.';
const OTHER_FORMATS: [RegExp, string][] = [
  [/^(?:PK\p{Cc}{2}|\xD0\xCF\p{Cc}\xE0)/u, `is a workbook or an archive (.xlsx, .xls, .ods, .zip). ${SAVE_AS_CSV}`],
  [/^(?:%PDF-|\{\\rtf)/, `is a PDF or rich text document. ${SAVE_AS_CSV}`],
  [/^\s*<(?:\?xml|!doctype|html|urlset|sitemapindex|table)\b/i, `is HTML or XML. ${SAVE_AS_CSV}`],
  [/^\s*(?:\{\s*"|\[\s*["{])/, 'is JSON. Send {"seeds": [...]} as application/json, or save it as CSV.'],
  // Fixed-width exports pad text with NULs, so those alone prove nothing.
  [/^(?=.*\0).*(?![\0\t-\r\x7F-\x9F])\p{Cc}/su, `is binary data, not text in UTF-8 or UTF-16. ${SAVE_AS_CSV}`],
];

/** Some database exports write UTF-16 with no byte order mark. A URL's ASCII then shows the order. */
function seedEncodingOf(bytes: Uint8Array, contentType: string | undefined): string {
  const at = decode(bytes.subarray(0, HEAD_CHARS), 'windows-1252').search(/(?:[!-~]\0){5}/);
  return at < 0 ? encodingOf(bytes, contentType) : at % 2 === 0 ? 'utf-16le' : 'utf-16be';
}

export interface Line {
  text: string;
  /** From 1. */
  number: number;
  /** Where the next line starts. */
  end: number;
}

/** The lines of a file, made as they are asked for. */
export class Lines {
  readonly #text: string;
  /** It is not UTF-8 throughout. Lists are often several files joined, so each line is then decoded by itself. */
  readonly #isMixed: boolean;
  readonly #lineEnd = /\r\r?\n|[\r\n]/g;

  constructor(bytes: Uint8Array, contentType?: string) {
    const encoding = seedEncodingOf(bytes, contentType);
    this.#isMixed = encoding === 'windows-1252' && !/charset/i.test(contentType ?? '');
    this.#text = this.#isMixed ? Buffer.from(bytes).toString('latin1') : decode(bytes, encoding);
    const head = this.#text.slice(0, HEAD_CHARS);
    const [, problem] = OTHER_FORMATS.find(([pattern]) => pattern.test(head)) ?? [];
    if (problem) throw new RequestError('unsupported-type', `The seed file ${problem}`);
  }

  /** The line after this one, or else the first. */
  after(previous?: Line): Line | undefined {
    const start = previous?.end ?? 0;
    if (start >= this.#text.length) return undefined;
    if (previous?.number === MAX_LINES)
      throw new RequestError('too-large', `The seed file has more than ${MAX_LINES} lines, counting blank ones.`);
    this.#lineEnd.lastIndex = start;
    const found = this.#lineEnd.exec(this.#text);
    const text = this.#text.slice(start, found?.index);
    const bytes = this.#isMixed && /[\x80-\xFF]/.test(text) && Buffer.from(text, 'latin1');
    return {
      text: bytes ? decode(bytes, encodingOf(bytes)) : text,
      number: (previous?.number ?? 0) + 1,
      end: found ? this.#lineEnd.lastIndex : this.#text.length,
    };
  }
}
