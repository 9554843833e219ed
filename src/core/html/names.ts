/** Starts and ends a block of text. */
export const BLOCK = 1;
export const VOID = 2;
/** Its content is text, up to its end tag. */
export const RAW = 4;
/** Its id and class may say what part of the page it is. */
export const CONTAINER = 8;
/** Its name alone says what part of the page it is. */
export const LANDMARK = 16;
/** Gives a link or a fact about the page. */
export const INFORMS = 32;
export const TABLE_PART = 64;

const ELEMENTS: [names: string, flags: number][] = [
  ['span code em strong b i u s small sub sup font label abbr cite kbd samp var time head body foreignobject', 0],
  ['a html', INFORMS],
  ['p li dt dd dl pre blockquote address figure figcaption details summary fieldset legend center hgroup', BLOCK],
  ['h1 h2 h3 h4 h5 h6', BLOCK],
  ['div ul ol form section', BLOCK | CONTAINER],
  ['main article nav header footer aside dialog search menu', BLOCK | LANDMARK],
  ['button select datalist svg noscript template audio video canvas', LANDMARK],
  ['table', BLOCK | TABLE_PART | CONTAINER],
  ['tr thead tbody tfoot caption', BLOCK | TABLE_PART],
  ['td th', TABLE_PART | CONTAINER],
  ['br img input wbr col embed param source track', VOID],
  ['hr', VOID | BLOCK],
  ['area base frame link meta', VOID | INFORMS],
  ['script style textarea noembed noframes xmp plaintext title', RAW],
  ['iframe', RAW | INFORMS],
];

/** Each attribute's place here is its bit in `TagScanner.attributes`. */
const ATTRIBUTES =
  'href src id class role hidden aria-hidden style name content http-equiv rel lang property open hreflang';

/** A trie over ASCII, which turns a name into a number without making a string. State 0 matches nothing. */
export const TRIE_ROOT = 1;
const transitions: number[] = [];
let stateCount = 2;

function insert(name: string): number {
  let state = TRIE_ROOT;
  for (const letter of name) {
    const next = transitions[state * 128 + letter.charCodeAt(0)] ?? stateCount++;
    for (const form of [letter, letter.toUpperCase()]) transitions[state * 128 + form.charCodeAt(0)] = next;
    state = next;
  }
  return state;
}

const elements = ELEMENTS.flatMap(([names, flags]) =>
  names.split(' ').map((name) => ({ name, flags, id: insert(name) })),
);
const attributes = ATTRIBUTES.split(' ').map((name) => ({ name, id: insert(name) }));

export const TRIE = new Uint16Array(stateCount * 128);
transitions.forEach((next, at) => {
  TRIE[at] = next;
});

/** Other elements, custom ones included, share these ids by a hash of their names. */
export const FIRST_OTHER_TAG = stateCount;
export const OTHER_TAG_COUNT = 256;
export const TAG_COUNT = FIRST_OTHER_TAG + OTHER_TAG_COUNT;

/** By tag id; empty for an element that is not listed above. */
export const TAG_NAMES: string[] = new Array(TAG_COUNT).fill('');
export const TAG_FLAGS = new Uint8Array(TAG_COUNT).fill(CONTAINER);
export const IS_LISTED_TAG = new Uint8Array(TAG_COUNT);
for (const { name, flags, id } of elements) {
  TAG_NAMES[id] = name;
  TAG_FLAGS[id] = flags;
  IS_LISTED_TAG[id] = 1;
}

/** By trie state; 0 for an attribute that nothing reads. */
export const ATTRIBUTE_BITS = new Uint16Array(stateCount);
attributes.forEach(({ id }, place) => {
  ATTRIBUTE_BITS[id] = 1 << place;
});

export function tagId(name: string): number {
  const id = TAG_NAMES.indexOf(name);
  if (id < 0) throw new Error(`<${name}> is not a listed element.`);
  return id;
}

function bit(name: string): number {
  return 1 << attributes.findIndex((attribute) => attribute.name === name);
}

export const ATTRIBUTE = {
  href: bit('href'),
  src: bit('src'),
  id: bit('id'),
  class: bit('class'),
  role: bit('role'),
  hidden: bit('hidden'),
  ariaHidden: bit('aria-hidden'),
  style: bit('style'),
  name: bit('name'),
  content: bit('content'),
  httpEquiv: bit('http-equiv'),
  rel: bit('rel'),
  lang: bit('lang'),
  property: bit('property'),
  open: bit('open'),
  hreflang: bit('hreflang'),
} as const;
