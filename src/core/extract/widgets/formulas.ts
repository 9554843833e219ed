// A formula is often there two or three times: drawn, as MathML and as TeX. Each becomes one `math` that holds its TeX.
import { createElement, type Element, find, isElement, type Node, textOf } from '../tree.ts';
import { texOf } from './tex.ts';

/** Holds a formula in all its forms. */
const TYPESET = /(?:^|\s)(?:katex(?:-display)?|MathJax(?:_\w+)?|mwe-math-element)(?:\s|$)/;
/** Holds TeX for a script to typeset. */
const SOURCE = /(?:^|\s)(?:math|arithmatex|stemblock|tex)(?:\s|$)/;
const MENTIONS_MATH = /[mM]ath|tex\b|stemblock/;
const DELIMITERS = [
  ['\\(', '\\)', false],
  ['\\[', '\\]', true],
  ['$$', '$$', true],
  ['$', '$', false],
] as const;
const STYLE_WRAPPER = /^\{\\(?:display|text)style\s([\s\S]*)\}$/;

function formula(tex: string, isBlock: boolean, parent: Element | null): Element {
  const element = createElement('math', { display: isBlock ? 'block' : 'inline' }, parent);
  element.children = [tex.trim().replace(STYLE_WRAPPER, '$1').trim()];
  return element;
}

function fromMathMl(math: Element, parent: Element | null): Element {
  const source = find(math, ({ tag, attributes }) => tag === 'annotation' && /tex$/i.test(attributes.encoding ?? ''));
  const tex = source ? textOf(source) : math.attributes.alttext || texOf(math);
  return formula(tex, math.attributes.display === 'block', parent);
}

function fromDelimited(text: string, parent: Element | null): Element | null {
  const tex = text.trim();
  if (tex.startsWith('\\begin{')) return formula(tex, true, parent);
  const found = DELIMITERS.find(([open, close]) => tex.length > 2 && tex.startsWith(open) && tex.endsWith(close));
  return found ? formula(tex.slice(found[0].length, -found[1].length), found[2], parent) : null;
}

/** What stands for an element that is a formula; null for any other. */
export function asFormula(element: Element, hasTexScripts: boolean): Node | null {
  const { tag, attributes, parent, children } = element;
  if (tag === 'math') return fromMathMl(element, parent);
  const classes = attributes.class;
  if (!classes || !MENTIONS_MATH.test(classes)) return null;
  if (TYPESET.test(classes)) {
    // The script beside it has the source.
    if (hasTexScripts && classes.includes('MathJax')) return '';
    const math = find(element, (inner) => inner.tag === 'math');
    if (math) return fromMathMl(math, parent);
    return formula(attributes['aria-label'] ?? textOf(element), false, parent);
  }
  if (!SOURCE.test(classes)) return null;
  if (!children.some(isElement)) return fromDelimited(textOf(element), parent);
  // Beside an equation's number.
  const at = children.findIndex((child) => !isElement(child) && child.includes('\\'));
  const inner = at < 0 ? null : fromDelimited(children[at] as string, element);
  if (inner) children[at] = inner;
  return null;
}
