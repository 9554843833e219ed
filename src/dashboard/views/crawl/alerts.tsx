// What needs the user's attention, on the list of crawls and on a crawl's overview.
import type { VNode } from 'preact';
import type { Alert, Crawl } from '../../../client/index.ts';
import { useRights } from '../../state/access.ts';
import { crawlAddress } from '../../state/route.ts';
import { Notice } from '../../ui/states.tsx';
import { Actions } from './actions.tsx';

const KINDS: Record<Alert['type'], { title: string; tone: 'warn' | 'bad' }> = {
  wall: { title: 'Met a wall', tone: 'bad' },
  destination: { title: 'Destination in trouble', tone: 'bad' },
  webhook: { title: 'Webhook in trouble', tone: 'bad' },
  'left-out': { title: 'URLs left out', tone: 'warn' },
};

/** One notice for each kind, since twenty walls have one button between them. */
export function Alerts({ crawl: { id, alerts } }: { crawl: Crawl }): VNode {
  const { mayEdit } = useRights();
  const kinds = [...new Set(alerts.map(({ type }) => type))];
  return (
    <>
      {kinds.map((kind) => {
        const own = alerts.filter(({ type }) => type === kind);
        const actions = new Map(own.flatMap((alert) => alert.actions).map((action) => [action.label, action]));
        const hasForm = mayEdit && kind !== 'left-out';
        return (
          <Notice key={kind} tone={KINDS[kind].tone}>
            <b>{KINDS[kind].title}.</b> {own.map(({ note }) => note).join(' ')}{' '}
            {hasForm && <a href={crawlAddress(id, 'settings')}>Edit the settings</a>}
            <Actions id={id} actions={[...actions.values()]} />
          </Notice>
        );
      })}
    </>
  );
}
