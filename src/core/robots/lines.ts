type Field = 'user-agent' | 'allow' | 'disallow' | 'crawl-delay' | 'sitemap' | 'content-signal';

export interface Line {
  field: Field;
  value: string;
  /** As the site wrote it, less its comment. */
  written: string;
}

const SPELLINGS: [Field, string][] = [
  ['user-agent', 'user[-_ ]?agent'],
  ['allow', 'allow'],
  ['disallow', 'd[ie]ss?all?ow|diasllow|disallaw'],
  ['crawl-delay', 'crawl[-_ ]?delay'],
  ['sitemap', 'site-?map'],
  ['content-signal', 'content-signals?'],
];
const FIELDS = SPELLINGS.map(([field, names]) => ({ field, start: new RegExp(`^(?:${names})(?:\\s*:|\\s)`, 'i') }));
// decodeRobots writes stray bytes as escapes; text decoded elsewhere has U+FFFD or a BOM read as Latin-1.
const LEADING_JUNK = /^(?:[\s\p{Cc}\uFFFDï»¿]|%[89A-F][\dA-F]){1,64}/u;

function readLine(text: string): Line | null {
  const written = (text.split('#', 1)[0] ?? '').trim().replace(LEADING_JUNK, '');
  for (const { field, start } of FIELDS) {
    const name = start.exec(written)?.[0];
    if (name === undefined) continue;
    const value = written.slice(name.length).trim();
    // Without its colon, a line counts only if it cannot be prose.
    return name.endsWith(':') || !/\s/.test(value) ? { field, value, written } : null;
  }
  return null;
}

/** The lines that mean something to a crawler, common misspellings included. */
export function readLines(text: string): Line[] {
  // Some servers wrap the file in HTML.
  const plain = text.trimStart().startsWith('<') ? text.replace(/<[^<>]*>/g, '\n') : text;
  return plain.split(/[\r\n]+/).flatMap((line) => readLine(line) ?? []);
}
