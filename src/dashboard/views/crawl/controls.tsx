import type { VNode } from 'preact';
import type { Crawl } from '../../../client/index.ts';
import { useAction } from '../../state/action.ts';
import { ask, type Question } from '../../state/question.ts';
import { go } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { forgetUnsaved, savedBefore } from '../../state/unsaved.ts';
import { Icon, type IconName } from '../../ui/icon.tsx';
import { Refusal } from '../../ui/states.tsx';
import { keepRejected } from '../start/rejected.tsx';

interface ControlsProps {
  crawl: Crawl;
  onChange(crawl: Crawl): void;
  /** An action is refused when the crawl is no longer as it is shown. */
  onRefusal(): void;
}

const CANCEL: Question = {
  title: 'Cancel this crawl?',
  text: 'It stops for good, along with any schedule. The pages that it has fetched are kept.',
  verb: 'Cancel the crawl',
};
const DELETE: Question = {
  title: 'Delete this crawl?',
  text: 'Its pages, stored content, changes and search index are deleted. This cannot be undone.',
  verb: 'Delete the crawl',
};

export function Controls({ crawl, onChange, onRefusal }: ControlsProps): VNode {
  const { id, status, options } = crawl;
  const { run, isBusy, error } = useAction();
  // A crawl with a schedule is not over between its rounds.
  const isOver = status === 'cancelled' || (status === 'completed' && !options.recrawl);

  const act = (action: 'pause' | 'resume' | 'cancel' | 'recrawl') => () =>
    run(async () => {
      if ((action === 'resume' || action === 'recrawl') && !(await savedBefore(action))) return;
      try {
        onChange(await api()[action](id));
      } catch (refusal) {
        onRefusal();
        throw refusal;
      }
    });
  const askToCancel = async (): Promise<unknown> => (await ask(CANCEL)) && act('cancel')();
  const askToDelete = async (): Promise<unknown> =>
    (await ask(DELETE)) &&
    run(async () => {
      await api().deleteCrawl(id);
      forgetUnsaved();
      keepRejected(id, []);
      go('#/');
    });
  const button = (label: string, icon: IconName, onClick: () => void): VNode => (
    <button type="button" class="button" aria-busy={isBusy} onClick={onClick}>
      <Icon name={icon} /> {label}
    </button>
  );

  return (
    <>
      <div class="buttons">
        {status === 'completed' && button('Recrawl', 'again', act('recrawl'))}
        {!isOver &&
          (status === 'paused' ? button('Resume', 'play', act('resume')) : button('Pause', 'pause', act('pause')))}
        {!isOver && button('Cancel', 'stop', askToCancel)}
        {button('Delete', 'bin', askToDelete)}
      </div>
      <Refusal error={error} />
    </>
  );
}
