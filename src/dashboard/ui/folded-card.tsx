import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';

interface FoldedCardProps {
  title: string;
  hint: string;
  /** It starts open. */
  isInUse: boolean;
  children: ComponentChildren;
}

/** For settings that most crawls do without. It opens if the browser has to point at one of them. */
export function FoldedCard({ title, hint, isInUse, children }: FoldedCardProps): VNode {
  const [startsOpen] = useState(isInUse);
  return (
    <details
      class="card"
      open={startsOpen}
      onInvalidCapture={({ currentTarget }) => currentTarget.setAttribute('open', '')}
    >
      <summary>
        <h2>{title}</h2>
        <span class="muted">{hint}</span>
      </summary>
      {children}
    </details>
  );
}
