// A pptx file: each slide's title, its shapes from back to front, and its speaker's notes.
import { type Block, flattened, hasText } from './blocks.ts';
import { diagramOf, linkIn, pictureOf, spansOf } from './drawing.ts';
import type { HtmlWriter } from './html-writer.ts';
import { LimitReached, MAX_SLIDES } from './limits.ts';
import type { Part } from './package.ts';
import { child, isTrue, within, type XmlNode } from './xml.ts';

const LEVELS = 9;
const MAX_PLACEHOLDERS = 100;
const TITLES = ['title', 'ctrTitle'];
const FURNITURE = ['sldNum', 'dt', 'ftr', 'hdr', 'sldImg'];
const BODIES = ['body', 'obj'];

/** A number is where a numbered list starts. */
type Bullet = 'none' | 'bullet' | number;
/** By level. What is not set is inherited. */
type Bullets = (Bullet | undefined)[];
/** The bullets of a layout's placeholders by their index, and of its master's body text. */
interface Layout {
  placeholders: Map<string, Bullets>;
  body: Bullets;
}

function bulletOf(properties: XmlNode | undefined): Bullet | undefined {
  const numbered = child(properties, 'buAutoNum');
  if (numbered) return Number.parseInt(numbered.attributes.startAt?.slice(0, 5) ?? '', 10) || 1;
  if (child(properties, 'buNone')) return 'none';
  return child(properties, 'buChar') || child(properties, 'buBlip') ? 'bullet' : undefined;
}

const bulletsOf = (styles: XmlNode | undefined): Bullets =>
  Array.from({ length: LEVELS }, (_, level) => bulletOf(child(styles, `lvl${level + 1}pPr`)));

/** Each kind of shape has its own name for the element that describes it. */
const descriptorOf = (shape: XmlNode): XmlNode | undefined => shape.children.find(({ name }) => name.startsWith('nv'));
const placeholderOf = (shape: XmlNode): XmlNode | undefined => child(descriptorOf(shape), 'nvPr', 'ph');

function roleOf(shape: XmlNode): string {
  const placeholder = placeholderOf(shape);
  return placeholder ? (placeholder.attributes.type ?? 'obj') : '';
}

function shapesIn(group: XmlNode | undefined): XmlNode[] {
  return within(group, ['sp', 'pic', 'graphicFrame', 'grpSp'])
    .filter((shape) => !isTrue(child(descriptorOf(shape), 'cNvPr')?.attributes.hidden))
    .flatMap((shape) => (shape.name === 'grpSp' ? shapesIn(shape) : [shape]))
    .filter((shape) => !FURNITURE.includes(roleOf(shape)));
}

function textOf(body: XmlNode | undefined, part: Part, inherited: Bullets[] = [], link?: string): Block[] {
  const styles = [bulletsOf(child(body, 'lstStyle')), ...inherited];
  const counts: (number | undefined)[] = [];
  return within(body, ['p']).flatMap((paragraph): Block[] => {
    const spans = spansOf(paragraph, part, link);
    if (!hasText(spans)) return [];
    const properties = child(paragraph, 'pPr');
    const level = Number(/^[0-8]$/.exec(properties?.attributes.lvl ?? '')?.[0] ?? 0);
    const bullet = bulletOf(properties) ?? styles.find((each) => each[level] !== undefined)?.[level] ?? 'none';
    const number = typeof bullet === 'number' ? (counts[level] ?? bullet - 1) + 1 : undefined;
    counts[level] = number;
    counts.length = level + 1;
    return [bullet === 'none' ? { kind: 'paragraph', spans } : { kind: 'item', level, number, spans }];
  });
}

function tableOf(table: XmlNode, part: Part): Block[] {
  const cellOf = (cell: XmlNode): Block[] =>
    isTrue(cell.attributes.hMerge) || isTrue(cell.attributes.vMerge) ? [] : textOf(child(cell, 'txBody'), part);
  return within(table, ['tr']).map((row) => ({ kind: 'row', table, cells: within(row, ['tc']).map(cellOf) }));
}

function blocksOf(shape: XmlNode, part: Part, layout?: Layout): Block[] {
  const properties = child(descriptorOf(shape), 'cNvPr');
  const [framed] = within(shape, ['tbl', 'relIds']);
  if (framed) return framed.name === 'tbl' ? tableOf(framed, part) : diagramOf(framed, part);
  const isBody = layout !== undefined && BODIES.includes(roleOf(shape));
  const inherited = isBody
    ? [layout.placeholders.get(placeholderOf(shape)?.attributes.idx ?? '0') ?? [], layout.body]
    : [];
  const text = textOf(child(shape, 'txBody'), part, inherited, linkIn(properties, part));
  return text.length > 0 ? text : [pictureOf(properties, part)];
}

/** Reads each layout and master once. */
class Layouts {
  readonly #layouts = new Map<string | undefined, Layout>();
  readonly #masters = new Map<string | undefined, Bullets>();

  of(slide: Part): Layout {
    const part = slide.byType('slideLayout');
    const known = this.#layouts.get(part?.name);
    if (known) return known;
    const placeholders = new Map<string, Bullets>();
    for (const shape of part?.trees('sp') ?? [])
      if (BODIES.includes(roleOf(shape)) && placeholders.size < MAX_PLACEHOLDERS)
        placeholders.set(placeholderOf(shape)?.attributes.idx ?? '0', bulletsOf(child(shape, 'txBody', 'lstStyle')));
    const layout = { placeholders, body: this.#bodyOf(part?.byType('slideMaster')) };
    this.#layouts.set(part?.name, layout);
    return layout;
  }

  #bodyOf(master: Part | undefined): Bullets {
    const known = this.#masters.get(master?.name);
    if (known) return known;
    const [styles] = master?.trees('bodyStyle') ?? [];
    const bullets = styles ? bulletsOf(styles) : new Array<Bullet>(LEVELS).fill('bullet');
    this.#masters.set(master?.name, bullets);
    return bullets;
  }
}

function writeSlide(slide: XmlNode, part: Part, layout: Layout, writer: HtmlWriter): void {
  const shapes = shapesIn(slide);
  const title = shapes.find((shape) => TITLES.includes(roleOf(shape)));
  const spans = flattened(textOf(child(title, 'txBody'), part));
  writer.add(hasText(spans) ? { kind: 'heading', level: writer.hasText ? 2 : 1, spans } : { kind: 'rule', spans });
  for (const shape of shapes) if (shape !== title) for (const block of blocksOf(shape, part, layout)) writer.add(block);
  const notes = part.byType('notesSlide');
  if (!notes) return;
  for (const page of notes.trees('spTree'))
    for (const shape of shapesIn(page))
      for (const block of textOf(child(shape, 'txBody'), notes))
        writer.add({ kind: 'quote', spans: flattened([block]) });
}

export function readSlides(main: Part, writer: HtmlWriter): void {
  const layouts = new Layouts();
  let count = 0;
  for (const { attributes } of main.trees('sldId')) {
    if (++count > MAX_SLIDES) throw new LimitReached(`It has over ${MAX_SLIDES} slides.`);
    const part = main.byId(attributes['r:id']);
    if (!part) continue;
    for (const slide of part.trees('sld'))
      if (isTrue(slide.attributes.show ?? '1')) writeSlide(slide, part, layouts.of(part), writer);
  }
}
