import { BLOCK, TABLE_PART, TAG_COUNT, TAG_FLAGS, tagId } from './names.ts';
import type { Part } from './page-parts.ts';
import type { PageText } from './page-text.ts';
import type { Regions } from './regions.ts';

/** Browsers flatten deeper nesting too. */
const MAX_DEPTH = 512;
const P = tagId('p');
const LI = tagId('li');
const UL = tagId('ul');
const OL = tagId('ol');
const DL = tagId('dl');
const DT = tagId('dt');
const DD = tagId('dd');
const TABLE = tagId('table');
const TR = tagId('tr');
const TD = tagId('td');
const TH = tagId('th');
const SVG = tagId('svg');
const FOREIGN_OBJECT = tagId('foreignobject');

// By depth, from 1. Pages are read one at a time, so they share these.
const tags = new Uint16Array(MAX_DEPTH + 1);
const outerOfSameTag = new Uint16Array(MAX_DEPTH + 1);
const innermostBlock = new Uint16Array(MAX_DEPTH + 1);
const hasRegion = new Uint8Array(MAX_DEPTH + 1);
// By tag: the depth of the innermost open one, or 0; and how many were opened past MAX_DEPTH.
const depthOf = new Uint16Array(TAG_COUNT);
const flattened = new Uint32Array(TAG_COUNT);

const depth = (tag: number): number => depthOf[tag] as number;

/** Enough of a browser's stack of open elements to tell where each ends, at a constant cost for each tag. */
export class OpenElements {
  readonly #text: PageText;
  readonly #regions: Regions;
  #depth = 0;

  constructor(text: PageText, regions: Regions) {
    this.#text = text;
    this.#regions = regions;
    depthOf.fill(0);
    flattened.fill(0);
  }

  has(tag: number): boolean {
    return depthOf[tag] !== 0;
  }

  get inSvg(): boolean {
    return depth(SVG) > depth(FOREIGN_OBJECT);
  }

  /** Closes the elements whose end the start of this block or cell implies. */
  makeWayFor(tag: number): void {
    if (this.inSvg) this.#closeFrom(depth(SVG));
    if (depth(P) > depth(TABLE)) this.#closeFrom(depth(P));
    if (tag === LI) this.#closeWithin(depth(LI), Math.max(depth(UL), depth(OL), depth(TABLE)));
    else if (tag === DT || tag === DD) this.#closeWithin(Math.max(depth(DT), depth(DD)), depth(DL));
    else if (tag === TD || tag === TH) this.#closeWithin(Math.max(depth(TD), depth(TH)), depth(TABLE));
    else if (tag === TR) this.#closeWithin(depth(TR), depth(TABLE));
  }

  open(tag: number, part: Part | null): void {
    if (this.#depth === MAX_DEPTH) {
      flattened[tag] = (flattened[tag] as number) + 1;
      return;
    }
    const at = ++this.#depth;
    tags[at] = tag;
    outerOfSameTag[at] = depth(tag);
    depthOf[tag] = at;
    innermostBlock[at] = (TAG_FLAGS[tag] as number) & (BLOCK | TABLE_PART) ? at : (innermostBlock[at - 1] as number);
    hasRegion[at] = part ? 1 : 0;
    if (part) this.#regions.open(part);
  }

  /** Handles an end tag. A stray one closes nothing, and none reaches out of a table. */
  close(tag: number, mayCloseBlocks: boolean): void {
    if (this.#depth === MAX_DEPTH && flattened[tag]) {
      flattened[tag]--;
      return;
    }
    const at = depth(tag);
    if (at === 0 || at < depth(TABLE)) return;
    if (!mayCloseBlocks && at < (innermostBlock[this.#depth] as number)) return;
    this.#closeFrom(at + 1);
    this.#pop(true);
  }

  closeAll(): void {
    this.#closeFrom(1);
  }

  #closeWithin(at: number, scope: number): void {
    if (at > scope) this.#closeFrom(at);
  }

  #closeFrom(at: number): void {
    while (this.#depth >= at) this.#pop(false);
  }

  #pop(byOwnEndTag: boolean): void {
    const at = this.#depth--;
    const tag = tags[at] as number;
    depthOf[tag] = outerOfSameTag[at] as number;
    const flags = TAG_FLAGS[tag] as number;
    if (flags & BLOCK) {
      if (flags & TABLE_PART) this.#text.endRow();
      else this.#text.endBlock();
    }
    if (hasRegion[at]) this.#regions.close(byOwnEndTag);
  }
}
