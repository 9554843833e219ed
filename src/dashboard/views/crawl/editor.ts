// A crawl's settings while they are edited here, and perhaps elsewhere too.
import { useState } from 'preact/hooks';
import type { Crawl } from '../../../client/index.ts';
import { useAction } from '../../state/action.ts';
import { api } from '../../state/session.ts';
import { useUnsaved } from '../../state/unsaved.ts';
import { type Draft, draftOf, editsBetween, isSame, linesOf } from '../start/draft.ts';
import { inFormWords, labelOf } from '../start/labels.ts';

interface Edit {
  /** The settings that the user saw when they began. */
  base: Draft;
  draft: Draft;
}

interface Editor {
  draft: Draft;
  setDraft(draft: Draft): void;
  save(): Promise<boolean>;
  isBusy: boolean;
  isSaved: boolean;
  error: Error | undefined;
}

const LISTS = new Set(['include', 'exclude']);

function mergeLines(...texts: unknown[]): string {
  const [base = [], mine = [], theirs = []] = texts.map((text) => linesOf(String(text)));
  const kept = theirs.filter((line) => mine.includes(line) || !base.includes(line));
  return [...new Set([...kept, ...mine.filter((line) => !base.includes(line))])].join('\n');
}

/** The user's edits on top of the present settings. */
function rebased({ base, draft }: Edit, present: Draft): Draft {
  const fields = (Object.keys(draft) as (keyof Draft)[]).map((name) => {
    if (isSame(draft[name], base[name])) return [name, present[name]];
    const mustMerge = LISTS.has(name) && !isSame(present[name], base[name]);
    return [name, mustMerge ? mergeLines(base[name], draft[name], present[name]) : draft[name]];
  });
  return Object.fromEntries(fields) as Draft;
}

/** The options that were given another value elsewhere, and that saving `merged` would replace. */
function clashesOf({ base }: Edit, present: Draft, merged: Draft): string[] {
  const theirs = editsBetween(base, present);
  return Object.keys(editsBetween(present, merged)).filter((name) => name in theirs && !LISTS.has(name));
}

/** Until something is edited, the form follows the crawl. */
export function useEditor(crawl: Crawl, onChange: (crawl: Crawl) => void): Editor {
  const [edit, setEdit] = useState<Edit | null>(null);
  const [hasSaved, setHasSaved] = useState(false);
  const { run, isBusy, error } = useAction();
  const shown = edit ?? { base: draftOf(crawl.options), draft: draftOf(crawl.options) };

  async function send(): Promise<void> {
    const latest = await api().getCrawl(crawl.id);
    const present = draftOf(latest.options);
    const merged = rebased(shown, present);
    const clashes = clashesOf(shown, present, merged).map(labelOf);
    if (clashes.length > 0) {
      setEdit((now) => ({ base: present, draft: rebased(now ?? shown, present) }));
      onChange(latest);
      throw new Error(`Not saved. Changed elsewhere meanwhile: ${clashes.join(', ')}. Save again to use your value.`);
    }
    onChange(await api().updateCrawl(crawl.id, editsBetween(present, merged)));
    // What was typed while it was being saved is still an edit.
    setEdit((now) => (now && now !== edit ? { base: shown.draft, draft: now.draft } : null));
    setHasSaved(true);
  }

  const save = (): Promise<boolean> => run(send);
  useUnsaved(crawl.status !== 'cancelled' && !isSame(shown.base, shown.draft), save);
  return {
    draft: shown.draft,
    setDraft: (draft) => setEdit({ base: shown.base, draft }),
    save,
    isBusy,
    isSaved: hasSaved && !edit && !error,
    error: inFormWords(error),
  };
}
