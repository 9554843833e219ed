import { escapeText } from 'entities/escape';
import MarkdownIt from 'markdown-it';
import { decodeText } from '../body/charset.ts';
import type { DocumentReading } from './reading.ts';

/** Its tokens take some fifty times the memory of the source. */
const MAX_SOURCE_CHARS = 1_000_000;
const FRONT_MATTER = /^(?:---|\+\+\+)[ \t]*\r?\n([\s\S]{0,10000}?)\r?\n(?:---|\+\+\+|\.\.\.)[ \t]*(?:\r?\n|$)/;
const TITLE_FIELD = /^title[ \t]*[:=][ \t]*(["']?)(.+?)\1[ \t]*\r?$/m;

let parser: InstanceType<typeof MarkdownIt> | undefined;

export function readMarkdown(bytes: Uint8Array, typeHeader: string | undefined): DocumentReading {
  const { text } = decodeText(bytes, typeHeader ?? 'text/markdown');
  const [matter = '', fields = ''] = FRONT_MATTER.exec(text) ?? [];
  // A file may also begin with a rule.
  const start = /^[\w-]+[ \t]*[:=]/m.test(fields) ? matter.length : 0;
  parser ??= new MarkdownIt({ html: true, linkify: true });
  const tokens = parser.parse(text.slice(start, start + MAX_SOURCE_CHARS), {});
  const heading = tokens.find((_, at) => tokens[at - 1]?.type === 'heading_open');
  const title =
    (start > 0 && TITLE_FIELD.exec(fields)?.[2]) || heading?.children?.map(({ content }) => content).join('');
  const head = title ? `<title>${escapeText(title)}</title>` : '';
  return {
    html: `<!doctype html>${head}<body>${parser.renderer.render(tokens, parser.options, {})}`,
    cut:
      text.length - start > MAX_SOURCE_CHARS ? `Only its first ${MAX_SOURCE_CHARS} characters were read.` : undefined,
  };
}
