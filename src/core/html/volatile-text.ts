/** Wording that changes between two fetches of an unchanged page. Every repeat is bounded, to keep matching linear. */

const NUMBER = '\\d{1,4}(?:[.,]\\d{1,2})?';

/** One to three amounts in a row, as in "1 hour and 5 minutes". */
function duration(hedges: string, counts: string, units: string, and: string): string {
  const amount = `(?:${NUMBER} ?|(?:${counts}) )(?:${units})`;
  return `(?:(?:${hedges}) ?)?${amount}(?:,? (?:${and} )?${amount}){0,2}`;
}

const ENGLISH = duration(
  'about|around|over|almost|nearly|less than|more than|under|half',
  'an?|one|two|three|four|five|six|seven|eight|nine|ten|a few|a couple of|several',
  '(?:second|sec|minute|min|hour|hr|day|week|wk|month|mo|year|yr|moment)s?',
  'and',
);
const GERMAN = duration(
  'etwa|ungefähr|ca\\.|fast|über|mehr als|weniger als',
  'eine[rm]?(?: halben)?|wenigen|einigen|ein paar|zwei|drei',
  'sekunden?|minuten?|stunden?|tag(?:en?)?|wochen?|monat(?:en?)?|jahr(?:en?)?|(?:sek|min|std)\\.?',
  'und',
);
const FRENCH = duration(
  "environ|presque|plus d[e'’]|moins d[e'’]|près d[e'’]",
  'une?|quelques|deux|trois',
  '(?:seconde|minute|heure|jour|semaine|année|an|instant)s?|mois|min|h|j',
  'et',
);
const SPANISH = duration(
  'alrededor de|cerca de|casi|más de|menos de|aproximadamente',
  'un[oa]?s?|medio|pocos|dos|tres',
  '(?:segundo|minuto|hora|día|semana|año|momento|instante)s?|mes(?:es)?|min|h',
  'y',
);
const COUNTDOWN = `(?:due in ${ENGLISH}|${ENGLISH} late)`;
const CJK_UNITS = '秒[钟鐘]?|分[钟鐘]?|[个個]?小[时時]|時間|天|日|[周週]間?|[个個]?星期|[个個ヶかカヵケ]月|年';
const CJK_AMOUNT = `(?:\\d{1,3}|[一二两兩三四五六七八九十半几幾数數]{1,3}) ?(?:${CJK_UNITS})`;
const CJK_HEDGES = '大[约約]|[约約]|不到|少[于於]|超[过過]|[将將接]近';

const DAY = "yesterday|today|gestern|heute|hier|aujourd['’]hui|ayer|hoy";
const CJK_DAY = '昨天|今天|前天|昨日|今日';
const CLOCK = '\\d{1,2}[:h]\\d\\d(?::\\d\\d)?(?: ?[ap]m| uhr)?';
const STAMP_VERBS =
  'posted|updated|added|edited|modified|published|created|seen|active|asked|answered|commented|opened|closed|' +
  'aktualisiert|veröffentlicht|publié|modifié|mis à jour|publicado|actualizado';

const WORDS = [
  `(?:${ENGLISH}|${NUMBER} ?[smhdwy]|moments|seconds) ago`,
  // A time to come is usually a term, as in "paid in 30 days". A tracker's countdown stands in brackets, or before its date.
  `(?<=\\()${COUNTDOWN}(?=\\))|(?<=^)${COUNTDOWN}(?= \\(\\d)`,
  `vor ${GERMAN}`,
  `il y a ${FRENCH}`,
  `hace ${SPANISH}`,
  "just now|gerade eben|soeben|à l['’]instant|ahora mismo|justo ahora",
  // A day's name is a time stamp only with a clock time, after a verb like "posted", or alone.
  `(?:${DAY}),? (?:at |um |à |a las? )?${CLOCK}(?!(?::\\d\\d)?(?: ?[ap]m| uhr)? ?(?:[-–]|to |until |bis |à |a ) ?\\d)`,
  `(?:${DAY})(?<=(?:${STAMP_VERBS})(?: by [^.]{1,40})?:? (?:${DAY}))(?=$| ?[.,·|)]| by )`,
  `(?:${DAY})(?<=(?:^|[·|•] )(?:${DAY}))(?=$| [·|•])`,
  '(?:rendered|generated|created|processed|served|loaded|executed) in \\d{1,6}(?:[.,]\\d{1,12})? ?(?:[mµ]?s|(?:milli)?sec(?:ond)?s?)',
  '(?:(?:request|ray|trace|session|correlation) id|[cx]srf token):? [\\w+/=-]{12,200}',
];
const CJK = [
  // Not within a date: 3月5日前 is "before 5 March".
  `(?<![\\d月の一二三四五六七八九十]|月 )(?:(?:${CJK_HEDGES}) ?)?(?:${CJK_AMOUNT} ?){1,3}(?:未満|以内|以上|弱|多)? ?[之以]?前(?!まで|から|迄|より)`,
  '刚刚|剛剛|たった今',
  `(?:${CJK_DAY}) ?${CLOCK}|^(?:${CJK_DAY})$`,
];
const LETTER = '[\\wÀ-ÿ]';
const VOLATILE = new RegExp(`(?<!${LETTER})(?:${WORDS.join('|')})(?!${LETTER})|${CJK.join('|')}`, 'gi');

const WORD_HINTS = [
  `(?:ago|now(?<=just now)|late|eben|mismo|token(?<=srf token)|${DAY})\\b|id:? [\\w+/=-]{12}`,
  'in \\d[\\d.,]{0,18} ?[mµs]|due in ',
  "vor |hace |il y a|soeben|l['’]instant",
];
/** Found in every line that VOLATILE matches, and far cheaper to look for, as most characters rule each one out. */
const HINTS = [new RegExp(`\\b(?:${WORD_HINTS.join('|')})`, 'gi'), /[前刚剛昨今]/g];

/** Each removal takes memory until all are done. Past these, the wording stays. */
const MAX_LINES = 100_000;
const MAX_LINE_CHARS = 1_000_000;

/** Removes relative times, render timings and request ids from text that has a block a line. */
export function withoutVolatileText(text: string): string {
  const kept: string[] = [];
  let done = 0;
  for (const start of hintedLineStarts(text)) {
    const end = lineEnd(text, start);
    if (end - start > MAX_LINE_CHARS) continue;
    const line = text.slice(start, end);
    const stable = line.replace(VOLATILE, ' ');
    if (stable === line) continue;
    if (start > done) kept.push(text.slice(done, start - 1));
    kept.push(
      stable
        .replace(/ {2,}/g, ' ')
        .replace(/ (?=[.,)])/g, '')
        .trim(),
    );
    done = end + 1;
  }
  if (done === 0) return text;
  kept.push(text.slice(done));
  return kept.filter(Boolean).join('\n');
}

function hintedLineStarts(text: string): number[] {
  const starts = new Set<number>();
  for (const hint of HINTS) {
    for (
      hint.lastIndex = 0;
      starts.size < MAX_LINES && hint.test(text);
      hint.lastIndex = lineEnd(text, hint.lastIndex)
    ) {
      starts.add(text.lastIndexOf('\n', hint.lastIndex - 1) + 1);
    }
  }
  return [...starts].sort((a, b) => a - b);
}

function lineEnd(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}
