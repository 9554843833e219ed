import type { VNode } from 'preact';
import type { AdvisedAction } from '../../../client/index.ts';
import { useRights } from '../../state/access.ts';
import { useAction } from '../../state/action.ts';
import { ask, type Question } from '../../state/question.ts';
import { askedAgain } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { savedBefore } from '../../state/unsaved.ts';
import { Refusal } from '../../ui/states.tsx';

function questionOn({ call }: AdvisedAction): Question | null {
  if (call?.type === 'reopen-shape')
    return {
      title: 'Reopen this shape?',
      text: 'Its URLs are fetched and indexed, up to the page limit. It is never taken for a trap again.',
      verb: 'Reopen the shape',
      refusal: 'Leave it closed',
      isSafe: true,
    };
  if (call?.type !== 'recrawl' || !call.accept) return null;
  return {
    title: 'Accept what the site now shows?',
    text: 'A new round records whatever it answers, even a sign-in form, in place of the stored pages.',
    verb: 'Accept and recrawl',
    refusal: 'Keep the pages',
  };
}

/** A button for each way to follow some advice. Afterwards all that is shown is read again. */
export function Actions({ id, actions }: { id: string; actions: AdvisedAction[] }): VNode | null {
  const { run, isBusy, error } = useAction();
  if (!useRights().mayEdit || actions.length === 0) return null;

  async function take(action: AdvisedAction): Promise<void> {
    const question = questionOn(action);
    if ((question && !(await ask(question))) || !(await savedBefore('go on'))) return;
    try {
      await api().takeAction(id, action);
    } finally {
      askedAgain.set(askedAgain.value + 1);
    }
  }

  return (
    <div class="actions">
      <div class="buttons">
        {actions.map((action) => (
          <button
            key={action.label}
            type="button"
            class="button"
            aria-busy={isBusy}
            onClick={() => run(() => take(action))}
          >
            {action.label}
          </button>
        ))}
      </div>
      <Refusal error={error} />
    </div>
  );
}
