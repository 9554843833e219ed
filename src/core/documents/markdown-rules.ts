// The parser's own rules for blocks, and where one of them must not apply.
import MarkdownIt from 'markdown-it';

type Parser = InstanceType<typeof MarkdownIt>;
type BlockRule = ReturnType<Parser['block']['ruler']['getRules']>[number];

const FOOTNOTE = /\[\^[^\]\n]{1,999}\]:/y;
const DEFINITION = /\[[^\]\n]{1,999}\]:/y;

/** The library gives out its own rule only as part of a chain. */
export function blockRuleOf(name: string): BlockRule | undefined {
  const { ruler } = new MarkdownIt().block;
  ruler.enableOnly(name);
  return ruler.getRules('')[0];
}

/** `[^1]: Ibid.` would define a link, whose address is then requested and whose words are lost. */
export function keepFootnotes(parser: Parser): void {
  const [reference, paragraph] = [blockRuleOf('reference'), blockRuleOf('paragraph')];
  parser.block.ruler.at('reference', (state, line, endLine, isSilent) => {
    const startsWith = (at: number, pattern: RegExp): boolean => {
      pattern.lastIndex = (state.bMarks[at] ?? 0) + (state.tShift[at] ?? 0);
      return pattern.test(state.src);
    };
    if (!startsWith(line, FOOTNOTE)) return reference?.(state, line, endLine, isSilent) === true;
    // A definition cannot interrupt a paragraph, so this one must end before the next.
    let end = line + 1;
    while (end < endLine && !state.isEmpty(end) && !startsWith(end, DEFINITION)) end++;
    return paragraph?.(state, line, end, isSilent) === true;
  });
}
