// Porter's stemmer, as the index's tokenizer applies it. FTS5 cannot say where a long page matched in linear time.

const SHORTEST_STEMMED = 3;
const LONGEST_STEMMED = 64;

type Rule = [ending: string, replacement: string];

/** Longest first, since only the longest ending that fits is tried. */
const rulesOf = (text: string): Rule[] =>
  text
    .split(' ')
    .map((rule): Rule => [rule.replace(/>.*/, ''), rule.split('>')[1] ?? ''])
    .sort(([a], [b]) => b.length - a.length);

const PLURALS = rulesOf('sses>ss ies>i ss>ss s');
const DOUBLE_SUFFIXES = rulesOf(
  'ational>ate tional>tion enci>ence anci>ance izer>ize logi>log bli>ble alli>al entli>ent eli>e ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous aliti>al iviti>ive biliti>ble',
);
const DERIVATIONS = rulesOf('icate>ic ative alize>al iciti>ic ical>ic ful ness');
const SUFFIXES = rulesOf('al ance ence er ic able ible ant ement ment ent ion ou ism ate iti ous ive ize');

/** A `v` for each vowel and a `c` for each consonant. A y is a vowel after a consonant. */
function soundsOf(word: string): string {
  let sounds = '';
  for (const letter of word) sounds += 'aeiou'.includes(letter) || (letter === 'y' && sounds.endsWith('c')) ? 'v' : 'c';
  return sounds;
}

const measureOf = (word: string): number => soundsOf(word).split('vc').length - 1;
const hasVowel = (word: string): boolean => soundsOf(word).includes('v');
const endsShort = (word: string): boolean => soundsOf(word).endsWith('cvc') && !/[wxy]$/.test(word);

function replaceEnding(word: string, rules: Rule[], allows: (stem: string, ending: string) => boolean): string {
  const rule = rules.find(([ending]) => word.length > ending.length && word.endsWith(ending));
  if (!rule) return word;
  const stem = word.slice(0, -rule[0].length);
  return allows(stem, rule[0]) ? stem + rule[1] : word;
}

function withoutTense(word: string): string {
  if (/.eed$/.test(word)) return measureOf(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word;
  const stem = word.replace(/(?:ed|ing)$/, '');
  if (stem === word || !hasVowel(stem)) return word;
  if (/.(?:at|bl|iz)$/.test(stem)) return `${stem}e`;
  if (/([^aeioulsz])\1$/.test(stem)) return stem.slice(0, -1);
  return measureOf(stem) === 1 && endsShort(stem) ? `${stem}e` : stem;
}

function withoutLastLetter(word: string): string {
  const rest = word.slice(0, -1);
  const dropsE = word.endsWith('e') && measureOf(rest) > (endsShort(rest) ? 1 : 0);
  const stem = dropsE ? rest : word;
  return stem.endsWith('ll') && measureOf(stem) > 1 ? stem.slice(0, -1) : stem;
}

/** Of a word in lower case. */
export function stemOf(token: string): string {
  if (token.length < SHORTEST_STEMMED || token.length > LONGEST_STEMMED) return token;
  let word = withoutTense(replaceEnding(token, PLURALS, () => true));
  if (word.endsWith('y') && hasVowel(word.slice(0, -1))) word = `${word.slice(0, -1)}i`;
  for (const rules of [DOUBLE_SUFFIXES, DERIVATIONS]) word = replaceEnding(word, rules, (stem) => measureOf(stem) > 0);
  word = replaceEnding(
    word,
    SUFFIXES,
    (stem, ending) => measureOf(stem) > 1 && (ending !== 'ion' || /[st]$/.test(stem)),
  );
  return withoutLastLetter(word);
}
