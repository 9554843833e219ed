// A Word file stores no numbers for its lists and headings, only the rules to count them by.
import { MAX_DEFINITIONS } from './limits.ts';
import type { Part } from './package.ts';
import { child, valueAt, within, type XmlNode } from './xml.ts';

const MAX_PATTERN_CHARS = 100;
const ROMAN = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

interface Level {
  format: string;
  start: number;
  /** Such as `%1.%2`. */
  pattern: string;
  /** The style whose paragraphs are at this level. */
  style?: string;
}

interface Definition {
  levels: Level[];
  /** Lists with one definition count on from each other. */
  counts: number[];
  /** It is defined by the list style with this id. */
  linkedTo?: string;
}

interface List {
  definition: string;
  levels: Level[];
  /** Applied when the list first reaches the level. */
  restarts: (number | undefined)[];
}

interface Mark {
  level: number;
  /** None for a bullet. */
  number?: number;
  label: string;
}

const indexOf = ({ attributes }: XmlNode): number => Number(/^\d$/.exec(attributes.ilvl ?? '')?.[0] ?? 0);
const startOf = (value = ''): number | undefined => (/^\d{1,8}$/.test(value) ? Number(value) : undefined);

function levelsIn(node: XmlNode): Level[] {
  const levels: Level[] = [];
  for (const level of within(node, ['lvl']))
    levels[indexOf(level)] = {
      format: valueAt(level, 'numFmt') ?? 'decimal',
      start: startOf(valueAt(level, 'start')) ?? 1,
      pattern: (valueAt(level, 'lvlText') ?? '%1').slice(0, MAX_PATTERN_CHARS),
      style: valueAt(level, 'pStyle'),
    };
  return levels;
}

function spelled(number: number, format = ''): string {
  if (format === 'decimalZero') return String(number).padStart(2, '0');
  if (number < 1 || number > 3999 || !/^(?:upper|lower)(?:Letter|Roman)$/.test(format)) return String(number);
  let text = '';
  let rest = number;
  if (format.endsWith('Letter')) text = String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
  else for (const [digits, value] of ROMAN) for (; rest >= value; rest -= value) text += digits;
  return format.startsWith('upper') ? text.toUpperCase() : text;
}

export class WordNumbering {
  readonly #definitions = new Map<string, Definition>();
  readonly #ofStyles = new Map<string, Definition>();
  readonly #lists = new Map<string, List>();

  constructor(part: Part | undefined) {
    let size = 0;
    for (const node of part?.trees('abstractNum', 'num') ?? []) {
      const levels = levelsIn(node);
      size += 1 + levels.length;
      if (size > MAX_DEFINITIONS) break;
      if (node.name === 'num') this.#addList(node, levels);
      else {
        const definition = { levels, counts: [], linkedTo: valueAt(node, 'numStyleLink') };
        const style = valueAt(node, 'styleLink');
        this.#definitions.set(node.attributes.abstractNumId ?? '', definition);
        if (style) this.#ofStyles.set(style, definition);
      }
    }
  }

  /** Counts a paragraph. Undefined if it shows no mark. */
  next(id: string | undefined, ownLevel: number | undefined, style: string | undefined): Mark | undefined {
    const list = this.#lists.get(id ?? '');
    const named = list && this.#definitions.get(list.definition);
    if (!list || !named) return undefined;
    const { levels, counts } = this.#ofStyles.get(named.linkedTo ?? '') ?? named;
    const level = ownLevel ?? Math.max(0, style ? levels.findIndex((each) => each?.style === style) : 0);
    const ruleOf = (index: number): Level | undefined => list.levels[index] ?? levels[index];
    const { format = 'bullet', start = 1, pattern = '' } = ruleOf(level) ?? {};
    const number = list.restarts[level] ?? (counts[level] ?? start - 1) + 1;
    list.restarts[level] = undefined;
    counts[level] = number;
    counts.length = level + 1;
    if (format === 'none') return undefined;
    if (format === 'bullet') return { level, label: '' };
    const label = pattern.replace(/%([1-9])/g, (_, place: string) => {
      const rule = ruleOf(Number(place) - 1);
      return spelled(counts[Number(place) - 1] ?? rule?.start ?? 1, rule?.format);
    });
    return { level, number, label };
  }

  #addList(node: XmlNode, levels: Level[]): void {
    const restarts: List['restarts'] = [];
    for (const each of within(node, ['lvlOverride'])) restarts[indexOf(each)] = startOf(valueAt(each, 'startOverride'));
    const definition = child(node, 'abstractNumId')?.attributes.val ?? '';
    this.#lists.set(node.attributes.numId ?? '', { definition, levels, restarts });
  }
}
