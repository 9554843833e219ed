import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { openQuestion } from '../state/question.ts';
import { useStore } from '../state/store.ts';

/** Shows what `ask` asks. The browser's own dialog holds the focus, closes on Escape, and gives the focus back. */
export function Confirm(): VNode | null {
  const question = useStore(openQuestion);
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => dialog.current?.showModal(), [question]);
  if (!question) return null;
  const { title, text, verb, refusal = 'Keep it', isSafe, answer } = question;
  const close = (isYes: boolean): void => {
    dialog.current?.close();
    answer(isYes);
  };
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={() => answer(false)}>
      <h2 id={id}>{title}</h2>
      <p class="muted">{text}</p>
      <div class="buttons">
        <button type="button" class="button" onClick={() => close(false)}>
          {refusal}
        </button>
        <button type="button" class={isSafe ? 'button primary' : 'button danger'} onClick={() => close(true)}>
          {verb}
        </button>
      </div>
    </dialog>
  );
}
