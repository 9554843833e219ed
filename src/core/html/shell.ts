// Whether a page leaves its content to scripts. A page with some text of its own and no empty root is passed over without a look.

import { Buffer } from 'node:buffer';
import { ATTRIBUTE, TAG_NAMES } from './names.ts';
import { type PageReading, readPage } from './read-page.ts';
import { TagScanner } from './tag-scanner.ts';

/** A header, a footer and a notice about cookies come to no more. */
const FURNITURE_CHARS = 1500;
const FEW_CHARS = 200;
const LABEL_CHARS = 100;
const START_TAG_CHARS = 1000;
const NOTICE_CHARS = 3000;
const NAME_CHARS = 40;
const MOST_NESTED = 8;

const TRACKER =
  /google-analytics|googletag|\bgtag[(/]|gtm\.js|dataLayer|_paq|plausible\.io|usefathom|umami\.is|hotjar\.com|clarity\.ms|cloudflareinsights|fbq\(|fbevents|adsbygoogle/i;
/** An application may have one of these in its own name or path. */
const TRACKER_WORD =
  /analytics|gtag|matomo|piwik|plausible|umami|fathom|hotjar|beacon|\btrack(?:er|ing)?\.|\bstats?\.js|\bpixel\.js/i;
const DATA_TYPE = /\stype\s*=\s*["']?(?!module|[\w/-]*(?:java|ecma)script|text\/babel)\w/i;
const WRITES = /document\.write|innerHTML|insertAdjacentHTML|appendChild|\.append\(/;
const ROOT_NAME =
  /^(?:_*(?:root|app|application|next|nuxt|gatsby|docusaurus|svelte|spa|mount)|(?:app|react|vue|q|main)[-_]?(?:root|app|mount|container)|swagger-ui|redoc(?:-container)?|rapi-doc|elements-api|(?:ng|ui|router)-(?:view|outlet)|main)$/i;
/** What is filled in here is never the page. */
const WIDGET_NAME =
  /modal|portal|overlay|dialog|popup|toast|tooltip|fb-|disqus|comment|chat|cookie|consent|search|map|banner|share|social|captcha|menu|nav|header|footer|sidebar|icon|spacer|clear|progress|(?:^|[-_])(?:ads?|toc|top|bg|year)(?:$|[-_\d])/i;
const BOX_TAGS = new Set('div section article ul ol tbody'.split(' '));
const MEDIA_TAGS = new Set('img video audio iframe frame embed object input textarea svg'.split(' '));
/** Its script makes the content of this element from a file, or from the Markdown in a textarea. */
const INCLUDES = /\s(?:data-(?:markdown|include)|(?:w3-)?include-html)[\s=>]/i;
/** Its script fills this element in: a template of Vue, Alpine or AngularJS, or what htmx loads at once. */
const DIRECTIVE = /\s(?:(?:v-for|x-for|(?:data-)?ng-repeat)[\s=>]|(?:data-)?hx-trigger=["']?load\b)/i;
const OTHER_VALUE = /(?<!hx-trigger)=\s*(?:"[^"]*"|'[^']*')/gi;
const MUSTACHE = /^\{\{[^{}]*\}\}$/;
const WAITING =
  /^\W*(?:(?:app |page )?(?:is )?loading(?: [\w ,]{1,30})?(?=\W*(?:\.\.\.|…))|loading|connecting(?=\W*(?:\.\.\.|…))|please wait|one moment|initiali[sz]ing|wird geladen|laden|lädt|chargement(?: en cours)?|cargando|carregando|caricamento|загрузка|(?:正在)?加[载載]中?|読み込み中|로딩 ?중)[^\p{L}\p{N}]*$/iu;
const ASKS_FOR_SCRIPTS =
  /(?:enable|turn on|activate|needs?|requires?|without) javascript|javascript (?:is |must be |to be )?(?:required|disabled|enabled)/i;

/** A `shell` has nothing to read. A page that is `doubtful` has some text, and a place where scripts may add more. */
export interface Signs {
  is: 'shell' | 'doubtful';
  /** The name of that place. */
  sign: string;
}

interface Survey {
  hasScript: boolean;
  /** So too if its only scripts have a tracker's word. */
  mayHaveScript: boolean;
  writes: boolean;
  hasMedia: boolean;
  isTemplate?: boolean;
  /** The first empty element that is named like an application's root, and the first other one. */
  root?: string;
  box?: string;
  /** Where its noscript elements start and end. */
  notices: [number, number][];
}

const isPlaceholder = (text: string): boolean =>
  text.length < FEW_CHARS && (WAITING.test(text) || ASKS_FOR_SCRIPTS.test(text));

const hasDirective = (tag: string): boolean => DIRECTIVE.test(tag) && DIRECTIVE.test(tag.replace(OTHER_VALUE, '='));

const nameAt = (scanner: TagScanner, at: number): string =>
  /[\w-]+/.exec(scanner.slice(at, scanner.end, NAME_CHARS))?.[0].toLowerCase() ?? '';

/** A class is shared by many elements, so only a root's counts. */
function boxNameOf(scanner: TagScanner): string | undefined {
  const classes = scanner.value(ATTRIBUTE.class, NAME_CHARS)?.split(' ');
  return scanner.value(ATTRIBUTE.id, NAME_CHARS) || classes?.find((name) => name !== 'main' && ROOT_NAME.test(name));
}

function hasScriptTag(scanner: TagScanner): boolean {
  for (let at = scanner.nextOpen(0); at < scanner.length; at = scanner.nextOpen(at + 1))
    if (scanner.isNameAt(at + 1, 'script')) return true;
  return false;
}

function survey(html: Uint8Array): Survey {
  const found: Survey = { hasScript: false, mayHaveScript: false, writes: false, hasMedia: false, notices: [] };
  const scanner = new TagScanner(html);
  if (!hasScriptTag(scanner)) return found;
  /** The named elements that are open and have held nothing so far, each with how many of its tag are open in it. */
  let empty: { tag: string; name: string; depth: number }[] = [];
  for (let at = scanner.nextOpen(0); at < scanner.length; at = scanner.nextOpen(scanner.end)) {
    const text = empty.length > 0 ? scanner.slice(scanner.end, at).trim() : '';
    if (text !== '' && !MUSTACHE.test(text) && !isPlaceholder(text.replace('&hellip;', '…'))) empty = [];
    const markup = scanner.read(at);
    if (markup !== 'start' && markup !== 'end') continue;
    if (markup === 'end' && empty.length === 0) continue;
    const tag = TAG_NAMES[scanner.tag] || nameAt(scanner, at);
    if (markup === 'start') found.isTemplate ||= hasDirective(scanner.slice(at, scanner.end, START_TAG_CHARS));
    for (const each of empty) if (each.tag === tag) each.depth += markup === 'start' ? 1 : -1;
    if (markup === 'end') {
      for (const { name, depth } of empty) if (depth === 0) found[ROOT_NAME.test(name) ? 'root' : 'box'] ??= name;
      empty = empty.filter(({ depth }) => depth > 0);
    } else if (tag === 'script' || tag === 'style' || tag === 'title') {
      const start = scanner.end;
      const written = scanner.slice(at, start, START_TAG_CHARS);
      scanner.end = scanner.rawTextEnd(tag);
      const code = tag === 'script' && !DATA_TYPE.test(written) ? scanner.slice(start, scanner.end) : null;
      // An application's own code may mention a tracker, but is longer than a tracker's snippet.
      const snippet = code !== null && code.length < START_TAG_CHARS ? written + code : '';
      if (code === null || TRACKER.test(snippet)) continue;
      found.mayHaveScript = true;
      if (TRACKER_WORD.test(snippet)) continue;
      found.hasScript = true;
      found.writes ||= WRITES.test(code) && !code.includes('getFullYear');
    } else if (tag === 'noscript') {
      scanner.end = scanner.rawTextEnd(tag);
      if (scanner.slice(at, scanner.end, NOTICE_CHARS).length < NOTICE_CHARS) found.notices.push([at, scanner.end]);
    } else if (MEDIA_TAGS.has(tag)) {
      found.hasMedia = true;
      // A root may show a spinner or a logo.
      empty = empty.filter(({ name }) => ROOT_NAME.test(name));
    } else if (BOX_TAGS.has(tag) && INCLUDES.test(scanner.slice(at, scanner.end, START_TAG_CHARS))) {
      found.root ??= 'include';
    } else if (empty.length < MOST_NESTED) {
      const isNamed = tag === 'main' || tag === 'redoc' || tag.includes('-');
      const name = isNamed ? tag : BOX_TAGS.has(tag) && boxNameOf(scanner);
      if (name && !WIDGET_NAME.test(name)) empty.push({ tag, name, depth: 1 });
    }
  }
  return found;
}

function withoutNotices(html: Uint8Array, notices: Survey['notices']): Uint8Array {
  const kept = notices.map(([start], at) => html.subarray(notices[at - 1]?.[1] ?? 0, start));
  return Buffer.concat([...kept, html.subarray(notices.at(-1)?.[1] ?? 0)]);
}

/** A site's name and a line of copyright are labels. A sentence is something that the page says. */
const isLabel = (block: string): boolean => /©|\(c\)|copyright/i.test(block) || !/[.!?。！？]/.test(block);

export function signsOfScripts(html: Uint8Array, url: string, reading: PageReading): Signs | undefined {
  if (reading.textChars > FURNITURE_CHARS && !reading.hasEmptyRoot) return undefined;
  const { hasScript, mayHaveScript, writes, hasMedia, isTemplate, root, box, notices } = survey(html);
  if (!mayHaveScript || reading.forwardsTo) return undefined;
  const { blocks } = notices.length > 0 ? readPage(withoutNotices(html, notices), url, 'utf-8', '') : reading;
  const own = blocks.filter((block) => !isPlaceholder(block));
  const chars = own.join('').length;
  const isWaiting = own.length < blocks.length;
  const sign = root ?? box ?? 'script';
  // A static page may have a tracker, and only a picture in its main element.
  if (!hasScript && hasMedia && root === 'main') return undefined;
  if (chars === 0) {
    const isBare = !hasMedia && reading.links.length === 0;
    if (root || isWaiting || isBare || (!hasMedia && (box || writes || isTemplate))) return { is: 'shell', sign };
  }
  const hasOnlyLabels = chars <= LABEL_CHARS && own.every(isLabel);
  if (!hasScript) return root && root !== 'main' && hasOnlyLabels ? { is: 'shell', sign } : undefined;
  if (root) return { is: hasOnlyLabels ? 'shell' : 'doubtful', sign };
  return isWaiting || isTemplate || (chars <= FEW_CHARS && (box || writes)) ? { is: 'doubtful', sign } : undefined;
}
