import { inSlices } from './slices.ts';
import { BLOCKS, type Element, find, isBlank, isElement, setOf } from './tree.ts';

const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s?|src-)([\w+#.-]+)/i;
/** These classes stand beside one that is just the language's name. */
const HIGHLIGHTERS = setOf('syntaxhl sourceCode hljs highlight code');
const NOT_LANGUAGES = setOf(`default none text plain plaintext txt nohighlight notranslate undefined fallback
  literal-block numberSource wrap wrapper container block`);
const LANGUAGE_ALIASES = new Map([
  ['python3', 'python'],
  ['py3', 'python'],
]);
const WRAPPERS_SEARCHED = 6;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these could drive a terminal
const CONTROLS = /[\x00-\x08\x0B-\x1F\x7F-\x9F]/g;

/** A code block's language, as named on it, on its `code` or on a wrapper; empty if there is none. */
export function languageOf(pre: Element): string {
  const code = find(pre, (element) => element.tag === 'code');
  let language = (code && namedOn(code)) ?? namedOn(pre);
  let wrapper = pre.parent;
  for (let i = 0; !language && wrapper && i < WRAPPERS_SEARCHED; i++, wrapper = wrapper.parent) {
    // `lang-en` on a wrapper of the whole text names a human language.
    if (wrapper.size > pre.size + 100) break;
    language = namedOn(wrapper);
  }
  return language ? (LANGUAGE_ALIASES.get(language) ?? language) : '';
}

function namedOn({ tag, attributes }: Element): string | null {
  const classes = attributes.class?.slice(0, 300) ?? '';
  const names = tag === 'pre' || tag === 'code' ? classes.split(/\s+/) : [];
  const beside = names.some((name) => HIGHLIGHTERS.has(name)) ? names.filter((name) => !HIGHLIGHTERS.has(name)) : [];
  const candidates = [attributes['data-language'], attributes['data-lang'], LANGUAGE_CLASS.exec(classes)?.[1]];
  const language = candidates.find(Boolean) ?? beside.find((name) => !NOT_LANGUAGES.has(name));
  return language && /^[\w+#.-]{1,30}$/.test(language) && !NOT_LANGUAGES.has(language) ? language.toLowerCase() : null;
}

const tidyCode = (code: string): string => code.replace(/\r\n?/g, '\n').replace(CONTROLS, '').replaceAll('\xA0', ' ');

/** The text of a `pre`, without blank lines at its ends. */
export function codeOf(pre: Element): string {
  const parts: string[] = [];
  const endLine = (): unknown => parts.at(-1)?.endsWith('\n') || parts.push('\n');
  const collect = ({ tag, children }: Element): void => {
    if (tag === 'br') parts.push('\n');
    for (const child of children) {
      if (isElement(child)) collect(child);
      else if (child && !(isBlank(child) && (tag === 'tr' || tag === 'table'))) parts.push(child);
    }
    if (BLOCKS.has(tag) && tag !== 'td') endLine();
  };
  collect(pre);
  const code = inSlices(parts.join(''), tidyCode).trimEnd();
  return code.slice(code.lastIndexOf('\n', code.search(/\S/)) + 1);
}
