// XML as a stream of small trees, so that a part of any length is read in bounded memory.
import { Parser } from 'htmlparser2';
import { encodingOf, pieceDecoder } from '../../body/charset.ts';
import { detach } from '../../html/strings.ts';
import { LimitReached, MAX_XML_ELEMENTS } from './limits.ts';

const WRITE_BYTES = 32 * 1024;
/** The parser takes quadratic time over deep nesting, and holds all of an unended tag. */
const MAX_DEPTH = 200;
const MAX_BYTES_BETWEEN_TAGS = 2 * 1024 * 1024;
/** Roughly the bytes of memory that one tree may take, and those of an element and an attribute. */
const MAX_TREE_WEIGHT = 24_000_000;
const ELEMENT_WEIGHT = 200;
const ATTRIBUTE_WEIGHT = 40;
/** Layout, which is much of a file and says nothing, and readings that are set above other text. */
const SKIPPED = new Set(
  `Fallback extLst sectPr tblPr tblGrid tcBorders tcMar pBdr shd tabs spacing ind jc sz szCs color lang proofErr
  bookmarkStart bookmarkEnd spPr grpSpPr bodyPr solidFill rPrChange pPrChange trPrChange tcPrChange rPh rt`.split(
    /\s+/,
  ),
);
const ALTERNATIVES = 'AlternateContent';

/** Names have no prefix, but that attributes which name a relationship have `r:`, whatever the file calls it. */
export interface XmlNode {
  name: string;
  attributes: Partial<Record<string, string>>;
  children: XmlNode[];
  text: string;
  /** Above the root of a tree, elements have no children. */
  parent: XmlNode | undefined;
}

const localOf = (name: string): string => name.slice(name.indexOf(':') + 1);

/** Shared by the parts of a file. */
export interface Tally {
  elements: number;
}

class TreeCutter {
  readonly done: XmlNode[] = [];
  /** The tree that is being built. */
  tree: XmlNode | undefined;
  hasEnded = false;
  bytesSinceTag = 0;
  readonly #wanted: string[];
  readonly #tally: Tally;
  readonly #relationshipPrefixes = new Set<string>();
  #current: XmlNode | undefined;
  #weight = 0;
  #depth = 0;
  #skipsFrom = 0;
  #lastClosed = '';

  constructor(wanted: string[], tally: Tally) {
    this.#tally = tally;
    this.#wanted = wanted;
  }

  onopentagname(tag: string): void {
    this.bytesSinceTag = 0;
    if (++this.#tally.elements > MAX_XML_ELEMENTS) throw new LimitReached(`It has over ${MAX_XML_ELEMENTS} tags.`);
    if (++this.#depth > MAX_DEPTH) throw new LimitReached(`It is nested over ${MAX_DEPTH} deep.`);
    if (this.#skipsFrom) return;
    const name = localOf(tag);
    // Alternatives say the same thing, so only the first is read.
    if (SKIPPED.has(name) || (name === 'Choice' && this.#lastClosed === name)) {
      this.#skipsFrom = this.#depth;
      return;
    }
    this.#lastClosed = '';
    const node: XmlNode = { name, attributes: {}, children: [], text: '', parent: this.#current };
    if (this.tree) this.#current?.children.push(node);
    else if (this.#wanted.includes(name)) [this.tree, this.#weight] = [node, 0];
    this.#current = node;
    this.#weigh(ELEMENT_WEIGHT);
  }

  onattribute(name: string, value: string): void {
    if (this.#skipsFrom || !this.#current) return;
    const local = localOf(name);
    const prefix = name.slice(0, -local.length - 1);
    if (prefix === 'xmlns') {
      if (value.endsWith('/relationships') && this.#relationshipPrefixes.size < 100)
        this.#relationshipPrefixes.add(local);
    } else if (local >= 'A' && !local.startsWith('rsid')) {
      const key = this.#relationshipPrefixes.has(prefix) ? `r:${local}` : local;
      this.#current.attributes[key] = detach(value);
      this.#weigh(ATTRIBUTE_WEIGHT + 2 * value.length);
    }
  }

  ontext(text: string): void {
    if (this.#skipsFrom || !this.tree || !this.#current || this.#current.children.length > 0) return;
    this.#current.text += detach(text);
    this.#weigh(ATTRIBUTE_WEIGHT + 2 * text.length);
  }

  onclosetag(): void {
    const depth = this.#depth--;
    this.hasEnded = depth === 1;
    if (this.#skipsFrom === depth) this.#skipsFrom = 0;
    else if (!this.#skipsFrom && this.#current) this.#close(this.#current);
  }

  #close(node: XmlNode): void {
    this.#lastClosed = node.name;
    this.#current = node.parent;
    if (node === this.tree) {
      this.done.push(node);
      this.tree = undefined;
    } else if (this.tree && node.name === ALTERNATIVES) {
      node.parent?.children.pop();
      for (const chosen of node.children[0]?.children ?? []) node.parent?.children.push(chosen);
    }
  }

  #weigh(weight: number): void {
    this.#weight += weight;
    if (this.tree && this.#weight > MAX_TREE_WEIGHT)
      throw new LimitReached('One of its paragraphs, rows or slides is too large to hold.');
  }
}

/** The outermost elements with these names. At a limit, it gives what it has of the last one before it throws. */
export function* treesIn(pieces: Iterable<Uint8Array>, wanted: string[], tally: Tally): Generator<XmlNode> {
  const cutter = new TreeCutter(wanted, tally);
  const parser = new Parser(cutter, { xmlMode: true });
  let decode: ((piece: Uint8Array) => string) | undefined;
  try {
    for (const piece of pieces) {
      decode ??= pieceDecoder(encodingOfPart(piece));
      for (let at = 0; at < piece.length; at += WRITE_BYTES) {
        const bytes = piece.subarray(at, at + WRITE_BYTES);
        cutter.bytesSinceTag += bytes.length;
        if (cutter.bytesSinceTag > MAX_BYTES_BETWEEN_TAGS)
          throw new LimitReached(`One piece of it unpacks to over ${MAX_BYTES_BETWEEN_TAGS / 1024 / 1024} MB.`);
        parser.write(decode(bytes));
        yield* cutter.done.splice(0);
      }
    }
  } catch (error) {
    if (error instanceof LimitReached) yield* cutter.tree ? [...cutter.done, cutter.tree] : cutter.done;
    throw error;
  }
  if (!cutter.hasEnded) throw new Error('one of its parts breaks off.');
}

/** The format allows only UTF-8 and UTF-16, and the latter may lack its byte order mark. */
function encodingOfPart(start: Uint8Array): string {
  if (start[0] === 0) return 'utf-16be';
  return start[1] === 0 ? 'utf-16le' : encodingOf(start.subarray(0, 3), 'text/xml; charset=utf-8');
}

/** The first element at the end of this path. */
export function child(node: XmlNode | undefined, ...path: string[]): XmlNode | undefined {
  let found = node;
  for (const name of path) found = found?.children.find((each) => each.name === name);
  return found;
}

export const valueAt = (node: XmlNode | undefined, ...path: string[]): string | undefined =>
  child(node, ...path)?.attributes.val;

/** The outermost elements with these names, at any depth. */
export function within(node: XmlNode | undefined, names: string[], found: XmlNode[] = []): XmlNode[] {
  for (const each of node?.children ?? []) {
    if (names.includes(each.name)) found.push(each);
    else within(each, names, found);
  }
  return found;
}

export const isTrue = (value: string | undefined): boolean => value === '1' || value === 'true' || value === 'on';
