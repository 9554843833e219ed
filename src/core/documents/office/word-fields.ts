// A field is an instruction and its last result, between marks that may lie in different runs and paragraphs.

const MAX_DEPTH = 50;
const MAX_INSTRUCTION_CHARS = 4096;
/** Their results change when a file is opened, printed or saved. */
const VOLATILE = /^\s*(?:DATE|TIME|SAVEDATE|PRINTDATE|EDITTIME|REVNUM|LASTSAVEDBY|PAGE|NUMPAGES)\b/i;

interface Field {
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

export class WordFields {
  readonly #open: Field[] = [];

  get showsText(): boolean {
    return this.#open.every(({ showsResult }) => showsResult);
  }

  get href(): string | undefined {
    return this.#open.findLast(({ href }) => href)?.href;
  }

  mark(type: string | undefined): void {
    const field = this.#open.at(-1);
    if (type === 'begin' && this.#open.length < MAX_DEPTH) this.#open.push({ instruction: '', showsResult: false });
    else if (type === 'end') this.#open.pop();
    else if (type === 'separate' && field) {
      field.showsResult = !VOLATILE.test(field.instruction);
      field.href = linkOf(field.instruction);
    }
  }

  instruct(text: string): void {
    const field = this.#open.at(-1);
    if (field) field.instruction = (field.instruction + text).slice(0, MAX_INSTRUCTION_CHARS);
  }
}
