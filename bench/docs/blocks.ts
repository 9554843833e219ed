// What a page of the manual is made of. Each generator's dialect writes these in its own syntax.

/** Words, with `code`, **strong**, [a link](page), $TeX$, [^1], H<sub>2</sub>O and m<sup>3</sup>. */
export type Text = string;

export interface Code {
  language: string;
  code: string;
  title?: string;
  numbered?: boolean;
}

export interface Blocks {
  text: { text: Text };
  heading: { level: 2 | 3; text: string };
  list: { items: Text[]; ordered?: boolean };
  tasks: { items: [done: boolean, text: Text][] };
  quote: { text: Text };
  code: Code;
  /** Listings, each under its title as a tab. */
  codeGroup: { listings: Required<Omit<Code, 'numbered'>>[] };
  tabs: { tabs: [name: string, body: Block[]][] };
  callout: { level: 'note' | 'tip' | 'warning' | 'danger'; title: string; body: Block[] };
  fold: { title: string; body: Block[] };
  table: { rows: Text[][] };
  formula: { tex: string };
  image: { description: string };
  terms: { terms: [term: string, meaning: Text][] };
}

export type Block = { [Kind in keyof Blocks]: { kind: Kind } & Blocks[Kind] }[keyof Blocks];

export interface Page {
  name: string;
  title: string;
  body: Block[];
  /** The first is `[^1]`. */
  footnotes: Text[];
}

/** `write` writes the blocks inside a block. */
export type Dialect = { [Kind in keyof Blocks]: (block: Blocks[Kind], write: (body: Block[]) => string) => string };

export function writeBlocks(body: Block[], dialect: Dialect): string {
  const write = (inner: Block[]): string => writeBlocks(inner, dialect);
  const writeOne = <Kind extends keyof Blocks>(kind: Kind, block: Blocks[Kind]): string => dialect[kind](block, write);
  return body.map((block) => writeOne(block.kind, block)).join('\n\n');
}

export type Mark = 'code' | 'strong' | 'link' | 'math' | 'footnote' | 'sub' | 'sup';
export type Marks = Partial<Record<Mark, (inner: string, target: string) => string>>;

const MARK =
  /`(?<code>[^`]+)`|\*\*(?<strong>.+?)\*\*|\[\^(?<footnote>\d)]|\[(?<link>[^\]]+)]\((?<target>\w+)\)|\$(?<math>[^$]+)\$|<sub>(?<sub>.+?)<\/sub>|<sup>(?<sup>.+?)<\/sup>/g;

/** Rewrites the marks that a dialect spells differently. */
export function writeText(text: Text, marks: Marks): string {
  return text.replace(MARK, (whole: string, ...rest: unknown[]) => {
    const { target = '', ...groups } = rest.at(-1) as Record<string, string | undefined>;
    const [mark, inner] = Object.entries(groups).find(([, value]) => value !== undefined) as [Mark, string];
    return marks[mark]?.(inner, target) ?? whole;
  });
}

export const indent = (text: string, width: number): string => text.replace(/^(?=.)/gm, ' '.repeat(width));

/** A code group, for a generator whose ordinary tabs serve as one. */
export const asTabs: Dialect['codeGroup'] = ({ listings }, write) =>
  write([{ kind: 'tabs', tabs: listings.map(({ title, ...code }) => [title, [{ kind: 'code', ...code }]]) }]);
