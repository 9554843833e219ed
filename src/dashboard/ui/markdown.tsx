// Crawled Markdown, drawn from the parser's tokens. Only the elements named here are made, and never from HTML.
import MarkdownIt, { type Token } from 'markdown-it';
import { type ComponentChild, h, type VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { Marked } from './marks.tsx';
import { OutwardLink } from './parts.tsx';

const PLAIN_TAGS = new Set([
  'p',
  'blockquote',
  'ul',
  'li',
  'table',
  'thead',
  'tbody',
  'tr',
  'th',
  'td',
  'em',
  'strong',
  's',
]);
const MAX_DEPTH = 60;
const MAX_CELLS = 100_000;

const parser = new MarkdownIt({ html: false });
// Every link is parsed, so that one that `OutwardLink` refuses shows as its words and not as syntax.
parser.validateLink = () => true;

/** Short rows are padded to the width of their table, so a little text can ask for millions of cells. */
function mostCellsIn(source: string): number {
  let [cells, width] = [0, 0];
  for (const line of source.split(/\r\n?|\n/)) {
    width = /^[ \t]*$/.test(line) ? 0 : Math.max(width, line.split('|').length);
    cells += width;
  }
  return cells;
}

function parse(source: string): Token[] {
  return parser[mostCellsIn(source) > MAX_CELLS ? 'disable' : 'enable']('table').parse(source, {});
}

const attribute = (token: Token, name: string): string => String(token.attrGet(name) ?? '');

function container(token: Token, children: ComponentChild[]): ComponentChild {
  const { tag, hidden } = token;
  if (tag === 'a') return <OutwardLink url={attribute(token, 'href')}>{children}</OutwardLink>;
  if (tag === 'ol') return <ol start={Number(attribute(token, 'start') || 1)}>{children}</ol>;
  // The dashboard's own headings come first.
  if (/^h[1-6]$/.test(tag)) return h(`h${Math.min(6, Number(tag[1]) + 2)}`, null, children);
  return PLAIN_TAGS.has(tag) && !hidden ? h(tag, null, children) : children;
}

function leaf({ type, content, children }: Token): ComponentChild {
  switch (type) {
    case 'inline':
      return nodesOf(children ?? []);
    case 'image':
      // Loading it would tell its server who is reading.
      return (
        <span class="image">Image{children?.length ? `: ${children.map((each) => each.content).join('')}` : ''}</span>
      );
    case 'code_inline':
      return (
        <code>
          <Marked text={content} />
        </code>
      );
    case 'fence':
    case 'code_block':
      return (
        <pre>
          <Marked text={content} />
        </pre>
      );
    case 'hardbreak':
      return <br />;
    case 'softbreak':
      return '\n';
    case 'hr':
      return <hr />;
    default:
      return <Marked text={content} />;
  }
}

function nodesOf(tokens: Token[]): ComponentChild[] {
  const open: { token: Token; siblings: ComponentChild[] }[] = [];
  let nodes: ComponentChild[] = [];
  // Emphasis can nest without end, and drawing it recurses.
  let tooDeep = 0;
  for (const token of tokens) {
    if (token.nesting === 0) nodes.push(leaf(token));
    else if (tooDeep > 0 || (token.nesting === 1 && open.length === MAX_DEPTH)) tooDeep += token.nesting;
    else if (token.nesting === 1) {
      open.push({ token, siblings: nodes });
      nodes = [];
    } else {
      const parent = open.pop();
      parent?.siblings.push(container(parent.token, nodes));
      nodes = parent?.siblings ?? nodes;
    }
  }
  return nodes;
}

export function Markdown({ source }: { source: string }): VNode {
  return useMemo(
    () => (
      <article class="prose" dir="auto">
        {nodesOf(parse(source))}
      </article>
    ),
    [source],
  );
}
