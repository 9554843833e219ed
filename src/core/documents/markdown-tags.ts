// Prose often names a tag without backticks. Read as HTML, one that is never closed would hide all that follows.
import type MarkdownIt from 'markdown-it';
import type { Token } from 'markdown-it';
import { blockRuleOf } from './markdown-rules.ts';

/** Their content is not markup. GitHub's tag filter has the same list. */
const RAW = 'title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext';
const RAW_TAG = new RegExp(`^(?:${RAW})$`);
const RAW_OPENINGS = new RegExp(`<(${RAW})(?=[\\s/>])`, 'gi');
/** Those that begin a block of HTML, and whose content is not read as it stands. */
const HIDING_BLOCK = new RegExp(`<(${RAW}|pre|nav|aside|header|footer|dialog|search)(?=[\\s/>])`, 'iy');
/** Tags that need no end, or that authors leave open. */
const STANDS_ALONE = /^<(?:(?:br|hr|wbr|p|li|d[dt]|t[rdh])[\s>]|(?:a|img|input|source|track|span|font|div)\s)|\/>$/i;

/** Those named like a table, a list, a picture or a break do that job. */
const COMPONENT =
  /<(\/?)(?!(?:T(?:able|head|body|foot|[rdh])|[UO]l|Li|Img|[BH]r|Pre|Code)[\s/>])([A-Z][a-z][\w.]*)(?=[\s/>])/g;
const SELF_CLOSED = /<(?!br\b)([a-z][\w-]*)(?:\s(?:[^<>]*[\s"'}])?)?\/>/gi;

/** Whether the next tag of this name is an end tag. */
function isClosed(text: string, name: string, start: number): boolean {
  const next = new RegExp(`<(/?)${name}[\\s/>]`, 'gi');
  next.lastIndex = start + 1;
  return next.exec(text)?.[1] === '/';
}

function showInProse(words: Token[]): void {
  const ended = new Set<string>();
  for (const tag of words.filter(({ type }) => type === 'html_inline').reverse()) {
    const [, slash, name] = /^<(\/?)([\w-]+)/.exec(tag.content.toLowerCase()) ?? [];
    if (!name) continue;
    if (slash) ended.add(name);
    if (RAW_TAG.test(name) || !(ended.has(name) || STANDS_ALONE.test(tag.content))) tag.type = 'text';
    else tag.content = asInMdx(tag.content, 'span');
  }
}

const shownInBlock = (html: string): string =>
  html.replace(RAW_OPENINGS, (tag, name: string, at: number) => (isClosed(html, name, at) ? tag : `&lt;${name}`));

/** As MDX means them: `<Aside>` is a component, whose words are the page's own, and `<video />` ends where it stands. */
const asInMdx = (html: string, box: 'div' | 'span'): string =>
  html
    .replace(COMPONENT, (tag, slash: string, name: string) =>
      RAW_TAG.test(name.toLowerCase()) ? tag : `<${slash}${box}`,
    )
    .replace(SELF_CLOSED, '$&</$1>');

export function showNamedTags(parser: InstanceType<typeof MarkdownIt>): void {
  const htmlBlock = blockRuleOf('html_block');
  parser.block.ruler.at(
    'html_block',
    (state, line, ...rest) => {
      const start = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
      HIDING_BLOCK.lastIndex = start;
      const name = HIDING_BLOCK.exec(state.src)?.[1];
      return (!name || isClosed(state.src, name, start)) && htmlBlock?.(state, line, ...rest) === true;
    },
    { alt: ['paragraph', 'reference', 'blockquote'] },
  );
  parser.core.ruler.push('named_tags', ({ tokens }) => {
    for (const token of tokens) {
      if (token.type === 'html_block') token.content = asInMdx(shownInBlock(token.content), 'div');
      else if (token.children) showInProse(token.children);
    }
  });
}
