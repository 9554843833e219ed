// The parts of an Office file, which find each other by their relationships.
import type { Block } from './blocks.ts';
import { LimitReached, MAX_DEFINITIONS, MAX_UNPACKED_BYTES } from './limits.ts';
import { type Tally, treesIn, type XmlNode } from './xml.ts';
import type { Zip } from './zip.ts';

const MAX_TARGET_CHARS = 2048;
/** Roughly the bytes of memory that text may take while it waits for its place, and those of a span. */
const MAX_HELD_WEIGHT = 16_000_000;
const SPAN_WEIGHT = 100;

interface Relationship {
  /** The end of its type, which is the same in the strict and the transitional format. */
  type: string;
  target: string;
  isExternal: boolean;
}

/** What one reading of a file has used. */
export class Package {
  readonly zip: Zip;
  readonly root: Part;
  readonly #tally: Tally = { elements: 0 };
  #unpacked = 0;
  #held = 0;

  constructor(zip: Zip) {
    this.zip = zip;
    this.root = new Part(this, '');
  }

  trees(name: string, wanted: string[]): Generator<XmlNode> {
    const spend = (bytes: number): void => {
      this.#unpacked += bytes;
      if (this.#unpacked > MAX_UNPACKED_BYTES)
        throw new LimitReached(`It unpacks to over ${MAX_UNPACKED_BYTES / 1024 / 1024} MB.`);
    };
    return treesIn(this.zip.pieces(name, spend), wanted, this.#tally);
  }

  /** For text that outlives the tree that it came from. */
  hold(blocks: Block[]): Block[] {
    for (const block of blocks) {
      this.#held += SPAN_WEIGHT;
      if (block.kind === 'row') for (const cell of block.cells) this.hold(cell);
      else for (const { text } of block.spans) this.#held += SPAN_WEIGHT + 2 * text.length;
    }
    if (this.#held > MAX_HELD_WEIGHT) throw new LimitReached('Its notes and diagrams are too large to hold.');
    return blocks;
  }
}

export class Part {
  readonly file: Package;
  readonly name: string;
  #relationships: Map<string, Relationship> | undefined;

  constructor(file: Package, name: string) {
    this.file = file;
    this.name = name;
  }

  trees(...wanted: string[]): Generator<XmlNode> {
    return this.file.trees(this.name, wanted);
  }

  byId(id: string | undefined): Part | undefined {
    return this.#partAt(this.#related().get(id ?? ''));
  }

  /** For parts that a document can do without. */
  byType(type: string): Part | undefined {
    const part = this.#partAt([...this.#related().values()].find((each) => each.type === type));
    return part && this.file.zip.has(part.name) ? part : undefined;
  }

  /** The address of a link that leads out of the file. */
  link(id: string | undefined, fragment?: string): string | undefined {
    const found = id === undefined ? undefined : this.#related().get(id);
    return found?.isExternal ? found.target + (fragment ? `#${fragment}` : '') : undefined;
  }

  #partAt(relationship: Relationship | undefined): Part | undefined {
    if (!relationship || relationship.isExternal) return undefined;
    const url = URL.parse(relationship.target, `https://package.invalid/${this.name}`);
    return url ? new Part(this.file, url.pathname.slice(1)) : undefined;
  }

  #related(): Map<string, Relationship> {
    if (this.#relationships) return this.#relationships;
    const all = new Map<string, Relationship>();
    this.#relationships = all;
    const folder = this.name.lastIndexOf('/') + 1;
    const name = `${this.name.slice(0, folder)}_rels/${this.name.slice(folder)}.rels`;
    if (!this.file.zip.has(name)) return all;
    for (const { attributes } of this.file.trees(name, ['Relationship'])) {
      const { Id = '', Type = '', Target = '', TargetMode } = attributes;
      const type = Type.slice(Type.lastIndexOf('/') + 1);
      if (Target.length <= MAX_TARGET_CHARS)
        all.set(Id, { type, target: Target, isExternal: TargetMode === 'External' });
      if (all.size >= MAX_DEFINITIONS) break;
    }
    return all;
  }
}
