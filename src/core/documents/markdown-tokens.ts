// Markdown as tokens, within a Worker's memory. Short rows are padded to their table's width, so a small file can ask for millions.
import MarkdownIt, { type Token } from 'markdown-it';
import { keepFootnotes } from './markdown-rules.ts';
import { showNamedTags } from './markdown-tags.ts';

/** Each takes about 150 bytes. */
const MAX_TOKENS = 300_000;

class TooManyTokens extends Error {}

let left = 0;

function count(): void {
  if (--left < 0) throw new TooManyTokens();
}

/** Each of the parser's three passes makes its tokens through its state. */
function countingParser(): InstanceType<typeof MarkdownIt> {
  const parser = new MarkdownIt({ html: true, linkify: true }).use(showNamedTags).use(keepFootnotes);
  class CountedToken extends MarkdownIt.Token {
    constructor(...given: ConstructorParameters<typeof MarkdownIt.Token>) {
      super(...given);
      count();
    }
  }
  parser.core.State = class extends parser.core.State {
    override Token = CountedToken;
  };
  parser.block.State = class extends parser.block.State {
    override push(type: string, tag: string, nesting: Token['nesting']): Token {
      count();
      return super.push(type, tag, nesting);
    }
  };
  parser.inline.State = class extends parser.inline.State {
    override push(type: string, tag: string, nesting: Token['nesting']): Token {
      count();
      return super.push(type, tag, nesting);
    }
  };
  return parser;
}

let made: InstanceType<typeof MarkdownIt> | undefined;

/** Made at its first use, since most isolates read no Markdown. */
function sharedParser(): InstanceType<typeof MarkdownIt> {
  made ??= countingParser();
  return made;
}

/** The tokens of the first `chars` characters: all of the text, or half as much until they are few enough. */
export function tokensWithin(text: string): { tokens: Token[]; chars: number } {
  const parser = sharedParser();
  for (let chars = text.length; ; chars = Math.floor(chars / 2)) {
    left = MAX_TOKENS;
    try {
      return { tokens: parser.parse(text.slice(0, chars).toWellFormed(), {}), chars };
    } catch (error) {
      if (!(error instanceof TooManyTokens)) throw error;
    }
  }
}

export function htmlOf(tokens: Token[]): string {
  const parser = sharedParser();
  return parser.renderer.render(tokens, parser.options, {});
}
