// htmlparser2's tokenizer, without its parser: that keeps a stack of open elements and every chunk of an unended token.
import { decodeXML } from 'entities/decode';
import { Tokenizer } from 'htmlparser2';
import { MAX_FIELD_CHARS } from './entries.ts';

const MAX_NAME_CHARS = 100;
const KEPT_ATTRIBUTES = new Set(['href', 'rel', 'xml:base', 'rdf:about']);

export type Attributes = Partial<Record<string, string>>;

export interface XmlHandler {
  /** `textBefore` gives the text since the last tag: trimmed, decoded, and empty if it is too long to be a URL. */
  open(name: string, attributes: Attributes, textBefore: () => string): void;
  close(name: string, textBefore: () => string): void;
}

/** Reports tags, with names in lower case, and holds on to a bounded amount of text. */
export class XmlScanner {
  readonly #tokenizer: Tokenizer;
  #window = '';
  #windowStart = 0;

  constructor(handler: XmlHandler) {
    let name = '';
    let attributes: Attributes = {};
    let attribute = '';
    let value: string | null = '';
    let text: string | null = '';
    const textBefore = (): string => decoded(text);
    const open = (): void => {
      handler.open(name, attributes, textBefore);
      text = '';
    };
    const close = (closed: string): void => {
      handler.close(closed, textBefore);
      text = '';
    };
    const ignore = (): void => {};
    this.#tokenizer = new Tokenizer(
      { xmlMode: true, decodeEntities: false },
      {
        onopentagname: (start, end) => {
          name = this.#name(start, end);
          attributes = {};
        },
        onattribname: (start, end) => {
          attribute = this.#name(start, end);
          value = '';
        },
        onattribdata: (start, end) => {
          value = joined(value, this.#slice(start, end));
        },
        onattribend: () => {
          if (KEPT_ATTRIBUTES.has(attribute)) attributes[attribute] = decoded(value);
        },
        onopentagend: open,
        onselfclosingtag: () => {
          open();
          close(name);
        },
        onclosetag: (start, end) => close(this.#name(start, end)),
        ontext: (start, end) => {
          text = joined(text, this.#slice(start, end));
        },
        oncdata: (start, end, endOffset) => {
          text = joined(text, this.#slice(start, end - endOffset)?.replaceAll('&', '&amp;') ?? null);
        },
        onattribentity: ignore,
        ontextentity: ignore,
        oncomment: ignore,
        ondeclaration: ignore,
        onprocessinginstruction: ignore,
        onend: ignore,
      },
    );
  }

  write(piece: string): void {
    const kept = this.#window.slice(-MAX_FIELD_CHARS);
    this.#windowStart += this.#window.length - kept.length;
    this.#window = kept + piece;
    this.#tokenizer.write(piece);
  }

  /** Null for a token so long that its start is gone. */
  #slice(start: number, end: number): string | null {
    return start < this.#windowStart ? null : this.#window.slice(start - this.#windowStart, end - this.#windowStart);
  }

  #name(start: number, end: number): string {
    return end - start > MAX_NAME_CHARS ? '' : (this.#slice(start, end) ?? '').toLowerCase();
  }
}

const decoded = (text: string | null): string => (text ? decodeXML(text).trim() : '');

/** Null once the text is too long. */
function joined(text: string | null, more: string | null): string | null {
  if (text === null || more === null) return null;
  const whole = text === '' ? more.trimStart() : text + more;
  return whole.length > MAX_FIELD_CHARS ? null : whole;
}
