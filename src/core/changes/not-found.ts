// Tells a site's own "not found" page, served with status 200, from a page that is about that error.

const BARE_CHARS = 200;
const LONGEST_CHARS = 1500;
const HEADINGS_READ = 2;

const PAGE = '(?:page|article|document|post|product|item|file|content|resource|url)';
const MISSING = [
  `(?:(?:the|this|that) )?(?:requested )?(?:${PAGE} )?(?:you(?:'re| are| were)? (?:requested|looking for) )?(?:was |is )?not found`,
  `(?:(?:the|this|that) )?(?:requested )?${PAGE} (?:you(?:'re| are| were)? (?:requested|looking for) )?(?:(?:can(?:no|')?t|could(?: no|n')t) be found|does(?: no|n')t exist|no longer exists|is no longer available|is missing)`,
  `we (?:can(?:no|')?t|could(?: no|n')t) find (?:that|this|the) ${PAGE}(?: you(?:'re| are| were) looking for)?`,
  'no such page|nothing found|(?:seite )?(?:wurde )?nicht gefunden|(?:page )?(?:introuvable|non trouvée)',
  '(?:página|pagina) (?:no encontrada|não encontrada|non trovata|niet gevonden)|страница не найдена|nie znaleziono strony',
  '(?:页面|頁面|网页)(?:不存在|未找到|找不到)|找不到(?:页面|頁面|网页)|(?:お探しの)?ページ[がは]見つかりません(?:でした)?|페이지를 찾을 수 없습니다',
].join('|');
const CODE = '(?:(?:http )?(?:error|fehler|erreur) )?404(?: error)?';
const HEADING = new RegExp(`^(?:(?:o+ps|whoops|sorry) )?(?:${CODE}|(?:${CODE} )?(?:${MISSING})(?: ${CODE})?)$`);
const TELLS_READER = new RegExp(
  `^(?:(?:we(?:'re| are) )?sorry|o+ps|leider|désolé|lo sentimos)[,.!:]|${PAGE} you(?:'re| are| were)? (?:looking for|requested)|nothing was found|抱歉|お探し`,
  'i',
);

/** A title is often a heading and the site's name. */
function saysNotFound(text: string): boolean {
  const parts = text
    .toLowerCase()
    .replaceAll('’', "'")
    .split(/ [-–—·»•] |[|｜]/);
  return parts.some((part) => HEADING.test(part.replace(/[\s!.,:()。！]+/g, ' ').trim()));
}

/** `blocks` is the main text, a block each. It is asked for only if the page is short. */
export function isNotFoundPage(title: string, chars: number, blocks: () => string[]): boolean {
  if (chars > LONGEST_CHARS) return false;
  const text = blocks();
  const headings = [title, ...text.slice(0, HEADINGS_READ)].filter(({ length }) => length < BARE_CHARS);
  // A bare number is as likely a room or a ticket.
  const isPlain = (heading: string): boolean => saysNotFound(heading.replace(/404/g, ''));
  if (!headings.some(saysNotFound)) return false;
  return (
    (chars <= BARE_CHARS && (headings.some(isPlain) || chars <= title.length)) ||
    text
      .slice(0, HEADINGS_READ + 1)
      .some(
        (block) =>
          TELLS_READER.test(block.replaceAll('’', "'")) || (/^th(?:e|is|at) /i.test(block) && saysNotFound(block)),
      )
  );
}
