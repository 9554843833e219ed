import { type Element, isElement } from '../tree.ts';

const MAX_WRAPPERS = 3;

/** Finds elements by id and by place. Each index is made at its first use, as most pages need none. */
export class Lookup {
  readonly #root: Element;
  #byId: Map<string, Element> | null = null;
  readonly #next = new Map<Element, Element | undefined>();

  constructor(root: Element) {
    this.#root = root;
  }

  byId(id: string | undefined): Element | undefined {
    if (!id) return undefined;
    this.#byId ??= indexIds(this.#root, new Map());
    return this.#byId.get(id);
  }

  /** The element that a control says it shows. */
  targetOf({ attributes }: Element): Element | undefined {
    const selector = attributes['data-bs-target'] ?? attributes['data-target'] ?? attributes.href;
    const id = attributes['aria-controls']?.split(' ', 1)[0];
    return this.byId(id) ?? (selector?.[0] === '#' ? this.byId(selector.slice(1)) : undefined);
  }

  /** The next element beside this one, or beside the nearest of the few boxes that end with it. */
  afterBoxOf(element: Element): Element | undefined {
    let box = element;
    for (let i = 0; box.parent && i < MAX_WRAPPERS && !this.after(box); i++) box = box.parent;
    return this.after(box);
  }

  /** The next element beside this one, passing over inputs. */
  after(element: Element): Element | undefined {
    if (!this.#next.has(element)) {
      let next: Element | undefined;
      for (const child of element.parent?.children.toReversed() ?? []) {
        if (!isElement(child)) continue;
        this.#next.set(child, next);
        if (child.tag !== 'input') next = child;
      }
      this.#next.set(element, this.#next.get(element));
    }
    return this.#next.get(element);
  }
}

function indexIds({ children }: Element, byId: Map<string, Element>): Map<string, Element> {
  for (const child of children) {
    if (!isElement(child)) continue;
    const { id } = child.attributes;
    if (id && !byId.has(id)) byId.set(id, child);
    indexIds(child, byId);
  }
  return byId;
}
