// Forms that hold edits, which nothing may drop or ignore without asking.
import { useLayoutEffect, useRef } from 'preact/hooks';
import { ask } from './question.ts';

/** Answers whether it was saved. If not, the form says why. */
type Save = () => Promise<boolean>;

const forms = new Set<{ current: Save | undefined }>();

export const hasUnsaved = (): boolean => forms.size > 0;

/** For leaving a form that has been sent, or whose crawl is gone. */
export const forgetUnsaved = (): void => forms.clear();

/** Guards a form while it has edits. */
export function useUnsaved(hasEdits: boolean, save?: Save): void {
  const form = useRef(save);
  form.current = save;
  useLayoutEffect(() => {
    if (hasEdits) forms.add(form);
    return () => void forms.delete(form);
  }, [hasEdits]);
}

export const mayDiscard = async (): Promise<boolean> =>
  !hasUnsaved() ||
  ask({
    title: 'Leave without saving?',
    text: 'What you have entered here will be lost.',
    verb: 'Discard the edits',
    refusal: 'Keep editing',
  });

/** Offers to save before an action that the edits bear on, and answers whether to go on with it. */
export async function savedBefore(action: string): Promise<boolean> {
  const saves = [...forms].flatMap(({ current }) => current ?? []);
  if (saves.length === 0) return true;
  const question = {
    title: 'Save your edits first?',
    text: 'The settings have edits that the crawl does not know of yet.',
    verb: `Save and ${action}`,
    refusal: 'Keep editing',
    isSafe: true,
  };
  if (!(await ask(question))) return false;
  for (const save of saves) if (!(await save())) return false;
  return true;
}
