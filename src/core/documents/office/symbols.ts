// Symbol fonts draw their own signs at the codes of Latin letters. Office stores such a code as it is, or plus 0xF000.

export const UNKNOWN_SYMBOL = '\uFFFD';
const CODES = /[ -\u00FF\uF020-\uF0FF]/g;

/** From stretches of signs, each by its first code. */
const byCode = (...stretches: [first: number, signs: string][]): Map<number, string> =>
  new Map(stretches.flatMap(([first, signs]) => [...signs].map((sign, at) => [first + at, sign] as const)));

/** Of Symbol, all but the pieces of tall brackets. Of the others, the ticks, boxes, bullets and arrows of running text. */
const FONTS = new Map(
  Object.entries({
    symbol: byCode(
      [0x21, '!∀#∃%&∋()*+,−./0123456789:;<=>?'],
      [0x40, '≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_'],
      [0x60, '‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~'],
      [0xa0, '€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵'],
      [0xc0, 'ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓'],
      [0xe0, '◊⟨®©™∑'],
      [0xf1, '⟩∫'],
    ),
    wingdings: byCode(
      [0x28, '☎✆✉✉'],
      [0x45, '☜☞☝☟'],
      [0x4a, '☺😐☹'],
      [0x6c, '●❍■□□❑❒⬧⧫◆❖⬥⌧'],
      [0x81, '①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿'],
      [0x9e, '·•▪○'],
      [0xa7, '▪☐'],
      [0xab, '★'],
      [0xd8, '➢'],
      [0xdf, '←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳'],
      [0xfb, '✗✓☒☑'],
    ),
    'wingdings 2': byCode([0x4f, '✗✓☒☑☒☒'], [0x69, '⓪①②③④⑤⑥⑦⑧⑨⑩'], [0x97, '•●○'], [0xa2, '■☐']),
    'wingdings 3': byCode(),
    webdings: byCode([0x61, '✓']),
  }),
);

const signsOf = (font = ''): Map<number, string> | undefined => FONTS.get(font.toLowerCase());

/** The text as its font draws it. Slides name a second font for the private characters. */
export function drawnIn(text: string, font: string | undefined, privateFont = font): string {
  const [plain, shifted] = [signsOf(font), signsOf(privateFont)];
  if (!plain && !shifted) return text;
  return text.replace(CODES, (character) => {
    const code = character.charCodeAt(0);
    const signs = code > 0xff ? shifted : plain;
    if (!signs) return character;
    // Programs write a no-break space whatever the font.
    if ((code & 0xff) === 0x20 || code === 0xa0) return ' ';
    return signs.get(code & 0xff) ?? UNKNOWN_SYMBOL;
  });
}

export const symbolOf = (code: number, font: string | undefined): string =>
  code >= 0x20 && code <= 0x10ffff ? drawnIn(String.fromCodePoint(code), font) : UNKNOWN_SYMBOL;
