// Text in shapes, pictures, diagrams and formulas, which slides and Word documents write alike.
import { type Block, isMonospace, type Look, paragraphOf, type Span } from './blocks.ts';
import type { Part } from './package.ts';
import { drawnIn } from './symbols.ts';
import { child, isTrue, valueAt, within, type XmlNode } from './xml.ts';

/** Fields that change though nobody edits them. */
const VOLATILE_FIELD = /^(?:slidenum|datetime)/;
const FORMULA_MARKS: Partial<Record<string, string>> = { num: '', den: '/', sup: '^', sub: '_', rad: '√' };

export function spansOf(paragraph: XmlNode, part: Part, shapeLink?: string): Span[] {
  return paragraph.children.flatMap((node): Span[] => {
    if (node.name === 'br') return [{ text: '\n' }];
    if (node.name === 'm') return [{ text: formulaOf(node) }];
    const text = child(node, 't')?.text;
    if (!text || (node.name === 'fld' && VOLATILE_FIELD.test(node.attributes.type ?? ''))) return [];
    const properties = child(node, 'rPr');
    const { b, i, strike = 'noStrike', baseline = '0' } = properties?.attributes ?? {};
    const raise = Number.parseFloat(baseline);
    const font = child(properties, 'latin')?.attributes.typeface;
    const drawn = drawnIn(text.replaceAll('_x000B_', '\n'), font, child(properties, 'sym')?.attributes.typeface);
    const look: Look = {
      bold: isTrue(b),
      italic: isTrue(i),
      struck: strike !== 'noStrike',
      code: isMonospace(font),
      script: raise > 0 ? 'sup' : raise < 0 ? 'sub' : undefined,
      href: linkIn(properties, part) ?? shapeLink,
    };
    return [{ ...look, text: drawn }];
  });
}

export const linkIn = (properties: XmlNode | undefined, part: Part): string | undefined =>
  part.link(child(properties, 'hlinkClick')?.attributes['r:id']);

/** What its author wrote for those who cannot see it. Some programs put the picture's file name there. */
export function descriptionOf(properties: XmlNode | undefined): string {
  const { descr, title, alt } = properties?.attributes ?? {};
  const text = (descr || title || alt || '').trim().replace(/\s+/g, ' ');
  return /\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg|webp)$/i.test(text) ? '' : text;
}

export const pictureOf = (properties: XmlNode | undefined, part: Part): Block =>
  paragraphOf(descriptionOf(properties), { href: linkIn(properties, part) });

/** SmartArt keeps its words in a part of its own. */
export function diagramOf(reference: XmlNode, part: Part): Block[] {
  const data = part.byId(reference.attributes['r:dm']);
  if (!data || !part.file.zip.has(data.name)) return [];
  const items: Block[] = [];
  for (const point of data.trees('pt')) {
    const lines = within(point, ['p']).map((line): Block => ({ kind: 'item', level: 0, spans: spansOf(line, data) }));
    for (const line of part.file.hold(lines)) items.push(line);
  }
  return items;
}

/** On one line, as it would be typed: (a+b)/2. */
export function formulaOf(node: XmlNode): string {
  if (node.name === 't') return node.text;
  if (node.name === 'del') return '';
  const inner = node.children.map(formulaOf).join('');
  if (node.name === 'nary') return (valueAt(node, 'naryPr', 'chr') ?? '∫') + inner;
  if (node.name === 'd')
    return (valueAt(node, 'dPr', 'begChr') ?? '(') + inner + (valueAt(node, 'dPr', 'endChr') ?? ')');
  const mark = FORMULA_MARKS[node.name];
  if (typeof mark !== 'string' || inner === '') return inner;
  return mark + (/^[\p{L}\p{N}]+$/u.test(inner) ? inner : `(${inner})`);
}
