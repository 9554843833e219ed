// What a file says of itself: its title, language and outline. Any of it may be broken, and then the pages still count.
import type { PDFDocumentProxy } from 'unpdf/pdfjs';
import type { Bookmark } from './headings.ts';
import { cleanText } from './writing-systems.ts';

const MAX_BOOKMARKS = 5000;
const MAX_TITLE_CHARS = 500;
/** What programs write when the author has named nothing. */
const JUNK_TITLE =
  /^microsoft (?:word|powerpoint|excel) - |^(?:untitled|unknown|unnamed|no title|title|document|slide|book|sheet|presentation|powerpoint presentation|unbenannt|sans titre|sin título|無題|无标题)(?:[ _-]?(?:document|\d+))?$|\.(?:docx?|pptx?|xlsx?|od[tps]|pdf|dvi|tex|e?ps|indd|qx[dp]|rtf|txt|html?|fm|ai|cdr)$|^(?:[a-z]:\\|file:|about:blank)|^[^\p{L}]*$/iu;

type OutlineItem = Awaited<ReturnType<PDFDocumentProxy['getOutline']>> extends (infer Item)[] | null ? Item : never;

export async function describe(pdf: PDFDocumentProxy): Promise<{ title?: string; language?: string }> {
  const { info, metadata } = (await pdf.getMetadata().catch(() => undefined)) ?? {};
  const { Title, Language } = (info ?? {}) as Record<string, unknown>;
  const title = [Title, metadata?.get('dc:title')]
    .map((text) =>
      typeof text === 'string' ? cleanText(text.slice(0, MAX_TITLE_CHARS).replace(/\s+/g, ' ')).trim() : '',
    )
    .find((text) => !JUNK_TITLE.test(text));
  return { title, language: typeof Language === 'string' && /^[\w-]{2,35}$/.test(Language) ? Language : undefined };
}

async function pageOf(pdf: PDFDocumentProxy, { dest }: OutlineItem): Promise<number> {
  const [target] = (typeof dest === 'string' ? await pdf.getDestination(dest) : dest) ?? [];
  return 1 + (typeof target === 'number' ? target : await pdf.getPageIndex(target));
}

export async function outlineOf(pdf: PDFDocumentProxy): Promise<Bookmark[]> {
  const bookmarks: Bookmark[] = [];
  async function add(items: OutlineItem[], level: number): Promise<void> {
    for (const item of items) {
      if (bookmarks.length >= MAX_BOOKMARKS) return;
      const title = cleanText(item.title.slice(0, MAX_TITLE_CHARS));
      bookmarks.push({ title, level, page: await pageOf(pdf, item).catch(() => 0) });
      await add(item.items, level + 1);
    }
  }
  await add((await pdf.getOutline().catch(() => null)) ?? [], 1);
  return bookmarks.filter(({ title }) => /[\p{L}\p{N}]/u.test(title));
}
