import type { VNode } from 'preact';
import { formatCount, plural } from '../../../client/format.ts';
import type { Crawl } from '../../../client/index.ts';
import { Notice } from '../../ui/states.tsx';

const SHOWN = 50;

/** By crawl. The API names rejected seeds only in its answer to the start form. */
export const rejectedSeeds = new Map<string, Crawl['rejected']>();

export function RejectedSeeds({ id }: { id: string }): VNode | null {
  const rejected = rejectedSeeds.get(id) ?? [];
  if (rejected.length === 0) return null;
  return (
    <Notice tone="warn">
      <b>The crawl started without {plural(rejected.length, 'rejected seed')}.</b>
      <ul class="rejected">
        {rejected.slice(0, SHOWN).map(({ seed, message, line }) => (
          <li key={`${line} ${seed}`}>
            <code>{seed}</code> {message}
          </li>
        ))}
        {rejected.length > SHOWN && <li>And {formatCount(rejected.length - SHOWN)} more.</li>}
      </ul>
    </Notice>
  );
}
