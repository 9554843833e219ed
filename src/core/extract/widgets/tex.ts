// MathML as TeX. Read as bare text, a half would be "12".
import { isBlank, isElement, type Node, setOf, textOf } from '../tree.ts';

const FUNCTIONS = setOf('sin cos tan cot sec csc sinh cosh tanh arcsin arccos arctan log ln exp lim min max det gcd');
const SYMBOLS = new Map([
  ['∑', '\\sum'],
  ['∏', '\\prod'],
  ['∫', '\\int'],
  ['−', '-'],
  ['{', '\\{'],
  ['}', '\\}'],
  ['%', '\\%'],
]);
const ACCENTS = new Map([
  ['^', '\\hat'],
  ['¯', '\\bar'],
  ['‾', '\\bar'],
  ['~', '\\tilde'],
  ['→', '\\vec'],
  ['˙', '\\dot'],
]);
const INVISIBLE_OPERATORS = /[\u2061-\u2064]/g;
const UNSHOWN = setOf('annotation annotation-xml mphantom');

const script = (tex: string): string => (tex.length === 1 ? tex : `{${tex}}`);

export function texOf(node: Node): string {
  if (!isElement(node)) {
    const token = node.replace(INVISIBLE_OPERATORS, '').trim();
    return FUNCTIONS.has(token) ? `\\${token}` : (SYMBOLS.get(token) ?? token);
  }
  const { tag, attributes, children } = node;
  if (UNSHOWN.has(tag)) return '';
  if (tag === 'mtext') return isBlank(textOf(node)) ? '' : `\\text{${textOf(node)}}`;
  const parts = children.filter((child) => !isBlank(child)).map(texOf);
  const [a = '', b = '', c = ''] = parts;
  const base = a.includes(' ') && !a.endsWith(')') ? `{${a}}` : a;
  switch (tag) {
    case 'mfrac':
      return attributes.linethickness?.match(/^0[a-z]*$/) ? `{${a} \\atop ${b}}` : `\\frac{${a}}{${b}}`;
    case 'msqrt':
      return `\\sqrt{${joined(parts)}}`;
    case 'mroot':
      return `\\sqrt[${b}]{${a}}`;
    case 'mover':
      return ACCENTS.has(b) ? `${ACCENTS.get(b)}{${a}}` : `${base}^${script(b)}`;
    case 'msup':
      return `${base}^${script(b)}`;
    case 'msub':
    case 'munder':
      return `${base}_${script(b)}`;
    case 'msubsup':
    case 'munderover':
      return `${base}_${script(b)}^${script(c)}`;
    case 'mfenced':
      return (attributes.open ?? '(') + parts.join(', ') + (attributes.close ?? ')');
    case 'mtable':
      return `\\begin{matrix} ${parts.join(' \\\\ ')} \\end{matrix}`;
    case 'mtr':
      return parts.join(' & ');
    default:
      return joined(parts);
  }
}

/** TeX ignores the spaces, which keep two names or numbers from reading as one. */
const joined = (parts: string[]): string => parts.filter(Boolean).join(' ');
