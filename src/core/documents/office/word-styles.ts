import { isMonospace, type Look } from './blocks.ts';
import { MAX_DEFINITIONS } from './limits.ts';
import type { Part } from './package.ts';
import { child, isTrue, valueAt, type XmlNode } from './xml.ts';

const MAX_CHAIN = 20;
const BODY_LEVEL = 9;
/** By a style's name, which for built-in ones is English in every language. Its id is not. */
const ROLES: [RegExp, Role][] = [
  [/^title$/, 'title'],
  [/^(?:toc ?\d|table of figures|contents \d)$/, 'contents'],
  [/^(?:(?:intense ?)?quote|quotations|block ?(?:text|quotation))$/, 'quote'],
  [/^(?:(?:source ?)?code(?: ?block)?|html ?preformatted|preformatted ?text)$/, 'code'],
];

type Role = 'title' | 'contents' | 'quote' | 'code';

export interface RunFormat extends Look {
  isHidden?: boolean;
  font?: string;
}

interface ParagraphFormat {
  role?: Role;
  /** From 0. */
  outline?: number;
  list?: string;
  listLevel?: number;
}

interface Style {
  basedOn?: string;
  paragraph: ParagraphFormat;
  run: RunFormat;
}

/** Without what is not set, so that it can be spread over what is inherited. */
const stated = <T extends object>(format: T): T =>
  Object.fromEntries(Object.entries(format).filter(([, value]) => value !== undefined)) as T;

const levelOf = (value: string | undefined): number | undefined =>
  /^\d$/.test(value ?? '') ? Number(value) : undefined;

function paragraphFormatOf(properties: XmlNode | undefined): ParagraphFormat {
  return stated({
    outline: levelOf(valueAt(properties, 'outlineLvl')),
    list: valueAt(properties, 'numPr', 'numId'),
    listLevel: levelOf(valueAt(properties, 'numPr', 'ilvl')),
  });
}

function runFormatOf(properties: XmlNode | undefined): RunFormat {
  const format: RunFormat = {};
  for (const { name, attributes } of properties?.children ?? []) {
    const { val = '1', ascii } = attributes;
    if (name === 'b') format.bold = isTrue(val);
    else if (name === 'i') format.italic = isTrue(val);
    else if (name === 'strike') format.struck = isTrue(val);
    else if (name === 'vanish') format.isHidden = isTrue(val);
    else if (name === 'rFonts' && ascii) [format.font, format.code] = [ascii, isMonospace(ascii)];
    else if (name === 'vertAlign')
      format.script = val === 'superscript' ? 'sup' : val === 'subscript' ? 'sub' : undefined;
  }
  return format;
}

function styleOf(id: string, node?: XmlNode): Style {
  const name = (valueAt(node, 'name') ?? id).toLowerCase();
  const heading = /^heading ?([1-9])$/.exec(name)?.[1];
  const named = stated({
    role: ROLES.find(([names]) => names.test(name))?.[1],
    outline: heading ? Number(heading) - 1 : undefined,
  });
  const run = runFormatOf(child(node, 'rPr'));
  if (/^placeholder ?text$/.test(name)) run.isHidden = true;
  return { basedOn: valueAt(node, 'basedOn'), paragraph: { ...paragraphFormatOf(child(node, 'pPr')), ...named }, run };
}

export class WordStyles {
  readonly #defined = new Map<string, Style>();
  readonly #resolved = new Map<string, Style>();

  constructor(part: Part | undefined) {
    for (const node of part?.trees('style') ?? []) {
      const { styleId = '' } = node.attributes;
      if (this.#defined.size < MAX_DEFINITIONS) this.#defined.set(styleId, styleOf(styleId, node));
    }
  }

  ofParagraph(properties: XmlNode | undefined): ParagraphFormat & { isHidden?: boolean } {
    const { paragraph, run } = this.#style(valueAt(properties, 'pStyle'));
    const format = { ...paragraph, ...paragraphFormatOf(properties), isHidden: run.isHidden };
    return format.outline === BODY_LEVEL ? { ...format, outline: undefined } : format;
  }

  /** Only what sets a run apart from its paragraph. */
  ofRun(properties: XmlNode | undefined): RunFormat {
    return properties ? { ...this.#style(valueAt(properties, 'rStyle')).run, ...runFormatOf(properties) } : {};
  }

  #style(id = '', depth = 0): Style {
    const known = this.#resolved.get(id);
    if (known) return known;
    let style = this.#defined.get(id) ?? styleOf(id);
    if (style.basedOn !== undefined && depth < MAX_CHAIN) {
      const base = this.#style(style.basedOn, depth + 1);
      // Subtitles are often based on the title.
      const role = base.paragraph.role === 'title' ? undefined : base.paragraph.role;
      style = { paragraph: { ...base.paragraph, role, ...style.paragraph }, run: { ...base.run, ...style.run } };
    }
    if (this.#resolved.size < MAX_DEFINITIONS) this.#resolved.set(id, style);
    return style;
  }
}
