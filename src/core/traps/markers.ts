// What in a URL may mark it as another view of a page, or as a list. Spelling only raises the question: `Views` decides it.
import { originOf, pathOf } from '../url/parts.ts';

const oneOf = (words: string): RegExp => new RegExp(`^_?(?:${words.trim().split(/\s+/).join('|')})$`, 'i');

/** No page is about these, when an application's dispatcher is given them. */
const TOOLS =
  'edit(?:page|form|post|section)? (?:show|view)?diff reply quote blame annotate revisions? undo revert rollback';
const FORMS =
  'print(?:able|view|page|er[-_]?friendly)? export(?:_\\w+|pdf|html)? raw source markdown pdf rss atom feed';
/** These may also be what a page is about. */
const TOPICS =
  'history hist log versions? revs? commits? changes changeset compare backlinks? whatlinkshere new delete upload';

const [TOOL, FORM, TOPIC] = [TOOLS, FORMS, TOPICS].map(oneOf) as [RegExp, RegExp, RegExp];
const DISPATCHER = oneOf('action veaction fuseaction do act cmd op');
const SWITCH = oneOf('view mode tab show display format output layout style template tmpl');
/** What a dispatcher is given for the page itself, or for its attachments. */
const PLAIN_ACTION = oneOf(
  'view\\w* show\\w* read\\w* display\\w* browse detail\\w* download\\w* get\\w* \\w*file attach\\w* \\d*',
);
const TOOL_PARAMETER = oneOf('edit oldid replytocom replyto');
const VERSION_PARAMETER = oneOf('rev revision');
const FLAG_PARAMETER = oneOf('history print printable export raw');
const FLAG_VALUE = /^(?:1|y|yes|true|on)?$/i;
const DIFF_VALUE = /^(?:r?\d.*|[a-f\d]{7,}|prev|next|cur|y|yes|true|on)?$/i;
/** Before a number, these name one revision, as any word does before `a..b`. `/changes/3` may be release notes. */
const REVISION_WORD = oneOf('(?:show|view)?diff blame annotate revisions? revs? commits? changeset');
/** Where `/history/7` has its page. */
const PAGE_FOLDERS = ['view', 'show', 'wiki', 'page', 'pages'];
const SCRIPT_PATH = /^\/$|\.(?:php|aspx?|cgi|jsp|cfm|pl)$/i;
const FILE_NAME = /\.(?!(?:html?|php|aspx?|jsp)$)[a-z]\w{1,4}$/i;
const ORDER_PARAMETER = oneOf('sort\\w* order\\w* dir direction');
const RETURN_PARAMETER = oneOf('return_?(?:to|url)? redirect(?:_?(?:to|url))? back_?url came_from next continue');
const NAMING_PARAMETER = oneOf('title page pagename id n name p topic path file doc article wakka');
const PAGING_PARAMETER = oneOf('page paged p pg offset start skip first');
const FILTER_PARAMETER = oneOf('tags? cat category labels? filter\\w* state status author assignee milestone idx q s');
const LIST_WORD = oneOf(
  'tags? categor(?:y|ies) archives? authors? labels? list all all[-_]?pages recent[-_]?(?:changes)? sitemap search',
);
const INDEX_WORD = oneOf('index pages changes activity timeline');
const RECENT_CHANGES = /(?:[/:=]|%3A)_?recent(?:[-_+]|%20)?(?:changes)?\/?(?:[?&]|$)/i;
const REVISION = /^(?:[rv]?\d+|[a-f\d]{7,}|[\w.-]{1,50}\.\.[\w.-]{1,50})(?:\.diff|\.patch)?$/i;
const MOST_WORDS = 3;
const MONTH_PATH = /\/(?:19|20)\d\d(?:\/\d\d?){0,2}\/?$/;
const PAGING_PATH = /\/page[/-]?\d+\/?$/i;

export interface Marker {
  /** `tool`: always a view. `view`: one if its page is known. `word`: one if it also has no text of its own. */
  strength: 'tool' | 'view' | 'word';
  /** The URLs that are judged together, as users see it. */
  family: string;
  /** It may be a file that is made from the page. */
  isForm: boolean;
  /** Keys and names, of which one is known if the page that it shows is. */
  subjects: string[];
}

type Parameter = [name: string, value: string, text: string];

function decoded(text: string): string {
  return new URLSearchParams(`=${text}`).get('') ?? text;
}

function parametersOf(key: string): Parameter[] {
  const at = key.indexOf('?');
  if (at < 0) return [];
  return key
    .slice(at + 1)
    .split('&')
    .map((text) => {
      const [name = '', value = ''] = text.split(/=(.*)/s);
      return [name, decoded(value), text];
    });
}

export const segmentsOf = (key: string): string[] => pathOf(key).split('/').filter(Boolean);
const wordIn = (segment: string): string => segment.replace(/^special(?::|%3A)|\.\w{1,5}$/gi, '');
const isNumber = (text: string): boolean => /^\d+$/.test(text);
const asName = (text: string): string => `name ${text.replace(/\.\w{1,5}$/, '').replaceAll(' ', '_')}`;
export const asKey = (key: string): string => `key ${key.replace(/\/(?=\?|$)/, '')}`;

/** A number names a page only together with what it counts. */
const nameAt = (segments: string[], at: number): string =>
  asName(
    decoded(
      isNumber(segments[at] ?? '') ? segments.slice(Math.max(0, at - 1), at + 1).join('/') : (segments[at] ?? ''),
    ),
  );

function namesInQuery(parameters: Parameter[]): string[] {
  return parameters
    .filter(([name, value]) => NAMING_PARAMETER.test(name) && value !== '' && !isNumber(value))
    .map(([, value]) => asName(value));
}

/** What a page's views may call it. */
export function namesOf(key: string): string[] {
  const parameters = parametersOf(key);
  if (parameters.length > 0) return namesInQuery(parameters);
  const segments = segmentsOf(key);
  return segments.length > 0 ? [nameAt(segments, segments.length - 1)] : [];
}

/** What its views may have among their subjects. */
export function subjectsNaming(key: string): string[] {
  const parameters = parametersOf(key);
  const kept = parameters.filter(([name, value]) => !(DISPATCHER.test(name) && PLAIN_ACTION.test(value)));
  return [asKey(key), ...(kept.length < parameters.length ? [asKey(withParameters(key, kept))] : []), ...namesOf(key)];
}

/** Its segments and the values of its parameters. */
export const termsOf = (key: string): string[] => [
  ...segmentsOf(key).flatMap((segment) => decoded(wordIn(segment)).split('@')),
  ...parametersOf(key).map(([, value]) => value),
];
export const isRevision = (term: string): boolean => REVISION.test(term);
export const isViewWord = (term: string): boolean => TOOL.test(term) || FORM.test(term) || TOPIC.test(term);

/** The names in a path, but for its first folder, which is a section's. */
export const namesInPath = (segments: string[]): string[] => segments.slice(1).map((_, at) => nameAt(segments, at + 1));

function withParameters(key: string, kept: Parameter[]): string {
  return originOf(key) + pathOf(key) + (kept.length > 0 ? `?${kept.map(([, , text]) => text).join('&')}` : '');
}

function strengthOf([name, value]: Parameter): Marker['strength'] | undefined {
  if (DISPATCHER.test(name)) {
    if (TOOL.test(value) || /^history$/i.test(value)) return 'tool';
    return FORM.test(value) || TOPIC.test(value) ? 'view' : PLAIN_ACTION.test(value) ? undefined : 'word';
  }
  if (SWITCH.test(name)) return TOOL.test(value) || FORM.test(value) ? 'view' : TOPIC.test(value) ? 'word' : undefined;
  if (TOOL_PARAMETER.test(name)) return 'tool';
  if (/^diff$/i.test(name)) return DIFF_VALUE.test(value) ? 'tool' : 'word';
  if (VERSION_PARAMETER.test(name)) return 'view';
  if (FLAG_PARAMETER.test(name)) return FLAG_VALUE.test(value) ? 'view' : 'word';
  return ORDER_PARAMETER.test(name) || RETURN_PARAMETER.test(name) || /^versions?$/i.test(name) ? 'word' : undefined;
}

const STRENGTHS = ['tool', 'view', 'word'] as const;

function markerInQuery(key: string, parameters: Parameter[]): Marker | null {
  const strengths = parameters.map(strengthOf);
  const strength = STRENGTHS.find((each) => strengths.includes(each));
  const [name = '', value = ''] = (strength && parameters[strengths.indexOf(strength)]) || [];
  if (!strength) return null;
  const others = parameters.filter((_, at) => !strengths[at]);
  const bare = withParameters(key, others);
  const subjects = [asKey(bare), ...namesOf(bare)];
  const isWordy = DISPATCHER.test(name) || SWITCH.test(name);
  if (RETURN_PARAMETER.test(name) && !isWordy)
    subjects.push(asName(value), asKey(URL.parse(value, key)?.href ?? value));
  // A list's order is judged with that list alone, since other pages may only carry it along.
  const where = ORDER_PARAMETER.test(name) ? pathOf(key).replace(/\d+/g, '{n}').slice(0, 100) : '';
  const family = `${where}?${isWordy ? `${name}=${value.slice(0, 40)}` : name}`;
  // In `index.php?action=history` the word is all that names a page.
  const isName = isWordy && parameters.length === 1 && SCRIPT_PATH.test(pathOf(key)) && !/edit|diff/i.test(value);
  return { strength: isName ? 'word' : strength, family, isForm: FORM.test(isWordy ? value : name), subjects };
}

function markerAt(key: string, segments: string[], at: number): Marker {
  const word = wordIn(segments[at] ?? '');
  const isForm = FORM.test(word);
  const hasNumber = !isForm && at > 0 && isRevision(segments[at + 1] ?? '');
  const others = segments.filter((_, each) => each !== at && !(hasNumber && each === at + 1));
  const before = segments.slice(0, at).map((segment, each) => (each === 0 && at > 1 ? segment : '*'));
  // The number may also be the page's own, as in /wiki/edit/7.
  const paths = [
    others,
    segments.toSpliced(at, 1),
    ...(at === 0 ? PAGE_FOLDERS.map((folder) => [folder, ...others]) : []),
  ];
  const isFile = /^pdf$/i.test(word) || FILE_NAME.test(segments.at(-1) ?? '');
  const mayBeOwnWork = isForm && word !== 'raw';
  return {
    strength: hasNumber && (REVISION_WORD.test(word) || segments[at + 1]?.includes('..')) ? 'view' : 'word',
    family: `/${[...before, segments[at], ...(at < segments.length - 1 ? ['**'] : [])].join('/')}`,
    isForm,
    subjects: [
      ...paths.map((path) => asKey(`${originOf(key)}/${path.join('/')}`)),
      // A file's text is not compared with the page's, so a name in common is too little: it may be a datasheet.
      ...(mayBeOwnWork && isFile ? [] : [nameAt(others, others.length - 1)]),
      // What `/guide/pdf/` holds need not be made from the guide.
      ...(mayBeOwnWork ? [] : namesInPath(others)),
    ],
  };
}

function markersInPath(key: string): Marker[] {
  const segments = segmentsOf(key);
  if (segments.length < 2) return [];
  const places = [...segments.keys()].filter((at) => isViewWord(wordIn(segments[at] ?? '')));
  return places.slice(0, MOST_WORDS).map((at) => markerAt(key, segments, at));
}

const MAY_BE_MARKED = new RegExp(
  `\\?|(?:[/:]|%3A)_?(?:${[TOOLS, FORMS, TOPICS].join(' ').split(' ').join('|')})(?:[/.]|$)`,
  'i',
);

/** Each way to read it as a view, the strongest first: `/wiki/History/edit` has two. */
export function markersOf(key: string): Marker[] {
  if (!MAY_BE_MARKED.test(key)) return [];
  const markers = [markerInQuery(key, parametersOf(key)) ?? [], markersInPath(key).reverse()].flat();
  return STRENGTHS.flatMap((strength) => markers.filter((marker) => marker.strength === strength));
}

const isPaging = ([name, value]: Parameter): boolean => PAGING_PARAMETER.test(name) && isNumber(value);

/** A further page of something. */
export const isPaged = (key: string): boolean => PAGING_PATH.test(pathOf(key)) || parametersOf(key).some(isPaging);

/** If it has several filters and names no page: itself with each of them left out. */
export function coarserListsOf(key: string): string[] {
  const filters = parametersOf(key).filter((each) => !isPaging(each));
  if (filters.length < 2 || filters.some(([name]) => NAMING_PARAMETER.test(name))) return [];
  return filters.map((each) =>
    asKey(
      withParameters(
        key,
        filters.filter((other) => other !== each),
      ),
    ),
  );
}

export const isRecentChanges = (key: string): boolean => RECENT_CHANGES.test(key);

export function isNamedLikeList(key: string): boolean {
  const path = pathOf(key);
  const parameters = parametersOf(key);
  const words = [...segmentsOf(key).slice(-2), ...parameters.map(([, value]) => value)];
  return (
    PAGING_PATH.test(path) ||
    MONTH_PATH.test(path) ||
    words.some((word) => word.split(':', 2).some((part) => LIST_WORD.test(part))) ||
    INDEX_WORD.test(
      segmentsOf(key)
        .at(-1)
        ?.replace(/^special(?::|%3A)/i, '') ?? '',
    ) ||
    isRecentChanges(key) ||
    parameters.some((each) => isPaging(each) || FILTER_PARAMETER.test(each[0]) || ORDER_PARAMETER.test(each[0]))
  );
}

/** The prefix of a wiki's title, such as `Special:`. */
export function namespaceOf(key: string): string | undefined {
  if (!/:|%3A/i.test(key.slice(originOf(key).length))) return undefined;
  const titles = [
    ...segmentsOf(key).map(decoded),
    ...parametersOf(key).flatMap(([name, value]) => (NAMING_PARAMETER.test(name) ? value : [])),
  ];
  return titles.map((title) => /^[\p{L}_ -]{2,30}:(?!\/)/u.exec(title)?.[0]).find(Boolean);
}
