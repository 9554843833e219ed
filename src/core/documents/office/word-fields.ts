// A field is an instruction and its last result, between marks that may lie in different runs and paragraphs.
import { symbolOf } from './symbols.ts';
import { child, isTrue, valueAt, within, type XmlNode } from './xml.ts';

const MAX_DEPTH = 50;
const MAX_INSTRUCTION_CHARS = 4096;
/** Their results change when a file is opened, printed or saved. */
const VOLATILE = /^\s*(?:DATE|TIME|SAVEDATE|PRINTDATE|EDITTIME|REVNUM|LASTSAVEDBY|PAGE|NUMPAGES)\b/i;
const SYMBOL = /^\s*SYMBOL\s+(\w+)(?:.*?\\f\s*(?:"([^"]*)"|(\S+)))?/i;

interface Field {
  /** Of a field that Word draws by itself, and so needs no result for. */
  drawn?: string;
  instruction: string;
  showsResult: boolean;
  href?: string;
}

function linkOf(instruction: string): string | undefined {
  const [name, ...words] = [...instruction.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
  if (name?.toUpperCase() !== 'HYPERLINK') return undefined;
  const address = words.find((word, at) => !/^\\\w$/.test(word) && !/^\\[lot]$/.test(words[at - 1] ?? ''));
  const fragment = words.find((_, at) => words[at - 1] === '\\l');
  return address && address + (fragment ? `#${fragment}` : '');
}

/** What a form's check box or drop-down list shows. */
function answerIn(form: XmlNode | undefined): string | undefined {
  const box = child(form, 'checkBox');
  if (box) {
    const state = child(box, 'checked') ?? child(box, 'default');
    return state && isTrue(state.attributes.val ?? '1') ? '☒' : '☐';
  }
  const list = child(form, 'ddList');
  const entries = within(list, ['listEntry']);
  const chosen = entries[Number(valueAt(list, 'result'))] ?? entries[Number(valueAt(list, 'default'))] ?? entries[0];
  return chosen?.attributes.val;
}

function drawnFor({ drawn, instruction }: Field): string | undefined {
  const [, code, quoted, font] = SYMBOL.exec(instruction) ?? [];
  return code ? symbolOf(Math.trunc(Number(code)), quoted ?? font) : drawn;
}

export class WordFields {
  readonly #open: Field[] = [];

  get showsText(): boolean {
    return this.#open.every(({ showsResult }) => showsResult);
  }

  get href(): string | undefined {
    return this.#open.findLast(({ href }) => href)?.href;
  }

  /** Gives the text that stands in the mark's place. */
  mark(type: string | undefined, form?: XmlNode): string {
    const field = this.#open.at(-1);
    if (type === 'begin' && this.#open.length < MAX_DEPTH)
      this.#open.push({ instruction: '', showsResult: false, drawn: answerIn(form) });
    else if (type === 'end') this.#open.pop();
    else if (type === 'separate' && field) {
      field.showsResult = !VOLATILE.test(field.instruction) && drawnFor(field) === undefined;
      field.href = linkOf(field.instruction);
    }
    return (type === 'end' && field && drawnFor(field)) || '';
  }

  instruct(text: string): void {
    const field = this.#open.at(-1);
    if (field) field.instruction = (field.instruction + text).slice(0, MAX_INSTRUCTION_CHARS);
  }
}
