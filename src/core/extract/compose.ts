// Puts a page together as a browser would: streamed parts in their places, and shadow trees in their hosts.
import { adopt, type Document, type Element, isElement, type Node, outermost, textOf } from './tree.ts';
import { MAX_DEPTH } from './tree-builder.ts';

/** Each host can move its children deeper, so those in more hosts than this stay where they are. */
const MAX_SLOTTED_HOSTS = 8;

export function compose({ root, streamed, hasShadowRoots }: Document): void {
  if (streamed.size > 0) placeStreamed(root, streamed);
  if (hasShadowRoots) attachShadows(root, 0, 0);
}

/** React sends a late part in a hidden box, with a script that swaps it for a placeholder and its fallback. */
function placeStreamed(root: Element, streamed: Document['streamed']): void {
  const wanted = new Set(streamed.values());
  const boxes = outermost(root, ({ attributes }) => wanted.has(attributes.id ?? ''));
  const parts = new Map(boxes.map((box) => [box.attributes.id, box.children]));
  for (const box of boxes) box.children = [];

  const place = (nodes: Node[], depth: number, placed: Node[]): Node[] => {
    const ends = new Map<string | undefined, number>();
    for (const [i, node] of nodes.entries()) if (isTemplate(node)) ends.set(node.attributes.id, i);
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i] as Node;
      const id = isTemplate(node) ? (node.attributes.id ?? '') : '';
      const part = parts.get(streamed.get(id));
      if (depth >= MAX_DEPTH) {
        for (const rest of part ?? [node]) placed.push(textOf(rest));
      } else if (!part) {
        if (isElement(node)) adopt(node, place(node.children, depth + 1, []));
        placed.push(node);
      }
      if (!part) continue;
      parts.delete(streamed.get(id));
      if (depth < MAX_DEPTH) place(part, depth + 1, placed);
      i = Math.max(i, ends.get(`/${id}`) ?? i);
    }
    return placed;
  };
  adopt(root, place(root.children, 0, []));
}

const isTemplate = (node: Node): node is Element & { tag: 'template' } => isElement(node) && node.tag === 'template';

function attachShadows(host: Element, depth: number, outerHosts: number): void {
  if (depth > MAX_DEPTH) {
    host.children = [textOf(host)];
    return;
  }
  const shadow = host.children.filter(isTemplate).find(({ attributes }) => attributes.shadowrootmode);
  if (shadow) {
    const light = host.children.filter((child) => child !== shadow);
    const isSlotted = outerHosts < MAX_SLOTTED_HOSTS;
    if (isSlotted) fillSlots(shadow, light);
    adopt(host, isSlotted ? shadow.children : shadow.children.concat(light));
  }
  for (const child of host.children) {
    if (isElement(child)) attachShadows(child, depth + 1, outerHosts + (shadow ? 1 : 0));
  }
}

function fillSlots(shadow: Element, light: Node[]): void {
  const byName = Map.groupBy(light, (node) => (isElement(node) && node.attributes.slot) || '');
  const fill = (box: Element): void => {
    for (const child of box.children) {
      // The slots of an inner shadow tree are its own host's.
      if (!isElement(child) || child.tag === 'template') continue;
      const name = child.attributes.name ?? '';
      const nodes = child.tag === 'slot' ? byName.get(name) : undefined;
      if (nodes?.some((node) => isElement(node) || node.trim())) adopt(child, nodes);
      else fill(child);
      if (nodes) byName.delete(name);
    }
  };
  fill(shadow);
}
