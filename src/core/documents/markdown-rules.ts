// The parser's own rules for blocks, and where one of them must not apply.
import MarkdownIt from 'markdown-it';

type Parser = InstanceType<typeof MarkdownIt>;
type BlockRule = ReturnType<Parser['block']['ruler']['getRules']>[number];

/** The library gives out its own rule only as part of a chain. */
export function blockRuleOf(name: string): BlockRule | undefined {
  const { ruler } = new MarkdownIt().block;
  ruler.enableOnly(name);
  return ruler.getRules('')[0];
}

/** `[^1]: Ibid.` would define a link, whose address is then requested and whose words are lost. */
export function keepFootnotes(parser: Parser): void {
  const reference = blockRuleOf('reference');
  parser.block.ruler.at('reference', (state, line, ...rest) => {
    const start = (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
    return !state.src.startsWith('[^', start) && reference?.(state, line, ...rest) === true;
  });
}
