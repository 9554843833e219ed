// Scripts that run in the page. They are text, since a bundler would rewrite functions.

/** In the page's own world, before its scripts. */
export const START_AFRESH = `
if (self === top && location.protocol !== 'about:') {
  // These two belong to the tab, and so outlast its last page.
  sessionStorage.clear();
  name = '';
}
// Frames come in real time, and timers in the virtual time that is skipped.
{
  const { setTimeout, clearTimeout, performance } = globalThis;
  globalThis.requestAnimationFrame = (callback) => setTimeout(() => callback(performance.now()), 16);
  globalThis.cancelAnimationFrame = (id) => clearTimeout(id);
}`;

/** What a reader sees of a node's children: an open shadow tree in their place, with its slots filled. */
const SHOWN = `
const shown = (node) => {
  const slotted = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  return slotted.length > 0 ? slotted : (node.shadowRoot ?? node).childNodes;
};`;

export interface Glance {
  elements: number;
  characters: number;
}

/** The rest run in a world of their own, which the page cannot tamper with. This one answers a `Glance`. */
export const GLANCE = `(() => {
  ${SHOWN}
  const glance = { elements: 0, characters: 0 };
  for (const nodes = document.body ? [document.body] : []; nodes.length > 0; ) {
    const node = nodes.pop();
    if (node instanceof Text) glance.characters += node.data.trim().length;
    else if (!['script', 'style', 'noscript'].includes(node.localName)) {
      glance.elements++;
      for (const child of shown(node)) nodes.push(child);
    }
  }
  return glance;
})()`;

/** Observers of size and visibility are called only when a frame is drawn. */
export const NEXT_FRAME = 'new Promise((resolve) => requestAnimationFrame(() => resolve()))';

/** Answers the HTML, or null if it is too long. */
export const serialize = (url: string, maxLength: number): string => `(() => {
  ${SHOWN}
  // A document with no window runs no constructors and loads nothing.
  const inert = document.implementation.createHTMLDocument();
  const root = inert.importNode(document.documentElement ?? inert.documentElement);
  for (const pairs = [[document.documentElement ?? root, root]]; pairs.length > 0; ) {
    const [node, copy] = pairs.pop();
    for (const child of shown(node))
      if (child.localName !== 'noscript') pairs.push([child, copy.appendChild(inert.importNode(child))]);
  }
  // After pushState, links are relative to the new address.
  const base = document.baseURI.split('#')[0];
  if (base !== ${JSON.stringify(url)}.split('#')[0]) {
    const element = root.querySelector('base[href]') ?? inert.createElement('base');
    element.setAttribute('href', base);
    (root.querySelector('head') ?? root).prepend(element);
  }
  const html = '<!doctype html>' + root.outerHTML;
  return html.length > ${maxLength} ? null : html.toWellFormed();
})()`;
