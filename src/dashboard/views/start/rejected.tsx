import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, plural } from '../../../client/format.ts';
import type { Crawl } from '../../../client/index.ts';
import { keep, recall } from '../../state/storage.ts';
import { Notice } from '../../ui/states.tsx';

const SHOWN = 50;

interface Kept {
  v: 1;
  count: number;
  first: NonNullable<Crawl['rejected']>;
}

/** For a browser that refuses storage. */
const inMemory = new Map<string, string | null>();

/** The API names rejected seeds only in its answer to the start form, so the browser keeps them. */
export function keepRejected(id: string, rejected: Kept['first']): void {
  const kept: Kept = { v: 1, count: rejected.length, first: rejected.slice(0, SHOWN) };
  const text = kept.count > 0 ? JSON.stringify(kept) : null;
  inMemory.set(id, text);
  keep('localStorage', `rejected.${id}`, text);
}

export function RejectedSeeds({ id }: { id: string }): VNode | null {
  const [text, setText] = useState(() => recall('localStorage', `rejected.${id}`) ?? inMemory.get(id));
  if (!text) return null;
  const { count, first } = JSON.parse(text) as Kept;
  const dismiss = (): void => {
    keepRejected(id, []);
    setText(null);
  };
  return (
    <Notice tone="warn" onDismiss={dismiss}>
      <b>The crawl started without {plural(count, 'rejected seed')}.</b>
      <ul class="rejected">
        {first.map(({ seed, message }) => (
          <li key={`${message} ${seed}`}>
            <code>{seed}</code> {message}
          </li>
        ))}
        {count > first.length && <li>And {formatCount(count - first.length)} more.</li>}
      </ul>
    </Notice>
  );
}
