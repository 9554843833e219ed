import { type Entries, type Format, isAbsoluteUrl, type SitemapType } from './entries.ts';
import { type Attributes, type XmlHandler, XmlScanner } from './xml-scanner.ts';

/** Room for warnings that a script printed before the document. */
const MAX_JUNK_CHARS = 64 * 1024;

type Field = 'location' | 'spare' | 'date' | 'spareDate';

interface Dialect {
  type: SitemapType;
  entries: string[];
  fields: Map<string, Field>;
}

const dialect = (type: SitemapType, entries: string[], fields: Record<string, Field>): Dialect => ({
  type,
  entries,
  fields: new Map(Object.entries(fields)),
});
const RSS = dialect('rss', ['item'], { link: 'location', guid: 'spare', pubdate: 'date', 'dc:date': 'spareDate' });
const DIALECT_BY_ROOT = new Map([
  ['urlset', dialect('urlset', ['url', 'sitemap'], { loc: 'location', lastmod: 'date' })],
  ['sitemapindex', dialect('index', ['url', 'sitemap'], { loc: 'location' })],
  ['feed', dialect('atom', ['entry'], { updated: 'date', published: 'spareDate' })],
  ['rss', RSS],
  ['rdf', RSS],
]);

interface Entry extends Partial<Record<Field, string>> {
  name: string;
  base: string | undefined;
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);
const prefixOf = (name: string): string => name.slice(0, name.indexOf(':') + 1);

/** Sitemaps, indexes and feeds. Namespaces are often wrong, so elements are known by name and place. */
export class XmlFormat implements Format, XmlHandler {
  isRefused = false;
  readonly #entries: Entries;
  readonly #scanner: XmlScanner;
  #dialect: Dialect | undefined;
  #root = '';
  #base: string | undefined;
  #isRootClosed = false;
  #junkChars = 0;
  #entry: Entry | null = null;
  /** What the text up to the next tag is. */
  #field: Field | 'bare' | null = null;
  /** A child of the entry, such as an image, whose own children say nothing about the page. */
  #skipped: { name: string; depth: number; entryDepth: number } | null = null;

  constructor(entries: Entries) {
    this.#entries = entries;
    this.#scanner = new XmlScanner(this);
  }

  get type(): SitemapType | null {
    return this.#dialect?.type ?? null;
  }

  write(text: string): void {
    this.#scanner.write(text);
    if (this.#dialect) return;
    this.#junkChars += text.length;
    this.isRefused ||= this.#junkChars > MAX_JUNK_CHARS;
  }

  end(): boolean {
    this.#endEntry();
    return this.#isRootClosed;
  }

  open(name: string, attributes: Attributes, textBefore: () => string): void {
    this.#endField(textBefore);
    if (!this.#dialect) this.#openRoot(name, attributes);
    else if (this.#skipped) {
      if (name === this.#skipped.name) this.#skipped.depth++;
      if (name === this.#entry?.name) this.#skipped.entryDepth++;
    } else if (this.#dialect.entries.includes(localName(name))) {
      if (!this.#entry || this.#isOwn(name)) this.#openEntry(name, attributes);
      else this.#skip(name);
    } else this.#openChild(this.#dialect, name, attributes);
  }

  close(name: string, textBefore: () => string): void {
    this.#endField(textBefore);
    if (name === this.#root) this.#isRootClosed = true;
    const skipped = this.#skipped;
    if (skipped && name === skipped.name && --skipped.depth === 0) this.#skipped = null;
    else if (name === this.#entry?.name && (!skipped || --skipped.entryDepth < 0)) this.#endEntry();
  }

  #openRoot(name: string, attributes: Attributes): void {
    this.isRefused ||= name === 'html' || name === 'body';
    if (this.isRefused) return;
    this.#dialect = DIALECT_BY_ROOT.get(localName(name));
    if (!this.#dialect) return;
    this.#root = name;
    this.#base = this.#baseIn(attributes, undefined);
  }

  #openEntry(name: string, attributes: Attributes): Entry {
    this.#endEntry();
    this.#entry = { name, base: this.#baseIn(attributes, this.#base), spare: attributes['rdf:about'] };
    this.#field = 'bare';
    return this.#entry;
  }

  #openChild({ type, fields }: Dialect, name: string, attributes: Attributes): void {
    const known = this.#isOwn(name) ? localName(name) : name;
    let entry = this.#entry;
    // A <loc> with no element of its own around it is an entry all the same.
    if (known === 'loc' && fields.has(known) && (!entry || entry.location)) {
      entry = this.#openEntry(entry?.name ?? prefixOf(name) + (type === 'index' ? 'sitemap' : 'url'), {});
    }
    if (!entry) return;
    this.#field = fields.get(known) ?? null;
    if (type === 'atom' && known === 'link') {
      if (entry.location || (attributes.rel ?? 'alternate') !== 'alternate') return;
      entry.location = attributes.href;
      entry.base = this.#baseIn(attributes, entry.base);
    } else if (!this.#field) this.#skip(name);
  }

  #skip(name: string): void {
    this.#skipped = { name, depth: 1, entryDepth: 0 };
  }

  #isOwn(name: string): boolean {
    const prefix = prefixOf(name);
    return prefix === '' || prefix === prefixOf(this.#entry?.name ?? this.#root) || prefix === prefixOf(this.#root);
  }

  #baseIn({ 'xml:base': written }: Attributes, outer: string | undefined): string | undefined {
    return written ? this.#entries.baseOf(written, outer) : outer;
  }

  #endField(text: () => string): void {
    if (this.#entry && this.#field) this.#entry[this.#field === 'bare' ? 'spare' : this.#field] ||= text();
    this.#field = null;
  }

  #endEntry(): void {
    const entry = this.#entry;
    this.#entry = this.#skipped = null;
    if (!entry) return;
    const location = entry.location || (isAbsoluteUrl(entry.spare ?? '') && entry.spare);
    const kind = this.type === 'index' || localName(entry.name) === 'sitemap' ? 'sitemap' : 'page';
    if (location) this.#entries.add(kind, location, entry.date || entry.spareDate, entry.base);
  }
}
