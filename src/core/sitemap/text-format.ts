import { type Entries, type Format, isAbsoluteUrl, MAX_FIELD_CHARS } from './entries.ts';

/** Whether a line of the first text is a URL, before any markup. */
export const startsAsText = (head: string): boolean => /^[ \t\uFEFF]*https?:\/\/\S/im.test(head.split('<', 1)[0] ?? '');

/** A URL a line. Other lines are passed over. */
export class TextFormat implements Format {
  readonly type = 'text';
  readonly isRefused = false;
  readonly #entries: Entries;
  #unended = '';

  constructor(entries: Entries) {
    this.#entries = entries;
  }

  write(text: string): void {
    const lines = (this.#unended + text).split(/[\r\n]+/);
    this.#unended = (lines.pop() ?? '').slice(0, MAX_FIELD_CHARS + 1);
    for (const line of lines) this.#take(line);
  }

  end(isCut: boolean): boolean {
    if (!isCut) this.#take(this.#unended);
    return !isCut;
  }

  #take(line: string): void {
    if (line.length > MAX_FIELD_CHARS || !line.includes('://')) return;
    const [location = ''] = line.trim().split('\t', 1);
    if (isAbsoluteUrl(location)) this.#entries.add('page', location);
  }
}
