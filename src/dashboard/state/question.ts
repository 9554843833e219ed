import { Store } from './store.ts';

export interface Question {
  title: string;
  text: string;
  /** The button that agrees, and the one that does not. */
  verb: string;
  refusal?: string;
  /** Agreeing loses nothing. */
  isSafe?: boolean;
}

export const openQuestion = new Store<(Question & { answer(isYes: boolean): void }) | null>(null);

/** Whether the user agrees. A question that was still open counts as refused. */
export function ask(question: Question): Promise<boolean> {
  openQuestion.value?.answer(false);
  return new Promise((resolve) => {
    const asked = {
      ...question,
      answer(isYes: boolean): void {
        if (openQuestion.value === asked) openQuestion.set(null);
        resolve(isYes);
      },
    };
    openQuestion.set(asked);
  });
}
