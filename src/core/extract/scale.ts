import { sizeOf } from './measure.ts';
import { BLOCKS, type Element, isElement, type Node, setOf } from './tree.ts';

/** Prose counts for this much in each box that looks like something else. */
const DOUBT = 0.15;
/** How much of a box's prose counts for the box around it. */
const DECAY = 0.5;
/** A box that starts this much text after the headline counts for half. */
const HALVING_DISTANCE = 3000;
const FAR_FROM_HEADLINE = 0.25;
const PART_OF_TEXT = setOf('p ul ol li dl dd dt blockquote pre table tbody thead tr');

export interface Weight {
  /** Its prose, less for what is in doubtful boxes. */
  total: number;
  /** The same, less for what is deep inside it. */
  near: number;
  /** Text that is neither prose nor in a doubtful box. */
  clutter: number;
}

/** Weighs every box that has prose, and keeps the one where it is densest. */
export class Scale {
  readonly weights = new Map<Element, Weight>();
  core: Element | null = null;
  #best = 0;
  readonly #headlineAt: number | null;
  readonly #isDoubtful: (element: Element) => boolean;

  constructor(isDoubtful: (element: Element) => boolean, headline: Element | null) {
    this.#headlineAt = headline && offsetOf(headline);
    this.#isDoubtful = isDoubtful;
  }

  /** `start` is the amount of text before the element. */
  weigh(element: Element, trust: number, start: number): Weight {
    let end = start;
    const weight = { total: element.prose, near: element.prose, clutter: element.size - element.prose };
    for (const child of element.children) {
      end += amountIn(child);
      if (!isElement(child) || child.size === 0) continue;
      const factor = this.#isDoubtful(child) ? DOUBT : 1;
      const clutter = child.size - child.prose;
      const inner =
        child.prose > 0 ? this.weigh(child, trust * factor, end - child.size) : { total: 0, near: 0, clutter };
      weight.total += factor * inner.total - child.prose;
      weight.near += factor * inner.near * (isText(child) ? 1 : DECAY) - child.prose;
      weight.clutter += (factor < 1 ? 0 : inner.clutter) - clutter;
    }
    this.weights.set(element, weight);
    const purity = weight.total / (weight.total + Math.max(0, weight.clutter));
    const score = trust * purity * weight.near * this.#nearness(start, end);
    if (score > this.#best && !PART_OF_TEXT.has(element.tag)) [this.core, this.#best] = [element, score];
    return weight;
  }

  #nearness(start: number, end: number): number {
    if (this.#headlineAt === null) return 1;
    if (end <= this.#headlineAt) return FAR_FROM_HEADLINE;
    return Math.max(FAR_FROM_HEADLINE, 1 / (1 + Math.max(0, start - this.#headlineAt) / HALVING_DISTANCE));
  }
}

const amountIn = (node: Node): number => (isElement(node) ? node.size : sizeOf(node));

export function offsetOf(element: Element): number {
  const { parent } = element;
  if (!parent) return 0;
  const before = parent.children.slice(0, parent.children.indexOf(element));
  return before.reduce((offset: number, node) => offset + amountIn(node), offsetOf(parent));
}

/** A paragraph or the like, where a box holds paragraphs. */
function isText({ tag, children }: Element): boolean {
  return PART_OF_TEXT.has(tag) || !BLOCKS.has(tag) || !children.some((child) => isElement(child) && child.prose > 0);
}
