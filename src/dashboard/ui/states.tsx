// What shows in place of content: loading, empty and failed.
import type { ComponentChildren, VNode } from 'preact';
import type { Query } from '../state/query.ts';
import { Icon, type IconName } from './icon.tsx';

interface EmptyProps {
  icon?: IconName;
  title: string;
  children?: ComponentChildren;
  action?: ComponentChildren;
}

export function Empty({ icon = 'info', title, children, action }: EmptyProps): VNode {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function NotFound({ what }: { what: 'view' | 'crawl' }): VNode {
  const back = (
    <a class="button" href="#/">
      See all crawls
    </a>
  );
  return (
    <Empty icon="search" title={`There is no such ${what}`} action={back}>
      {what === 'crawl' ? 'It may have been deleted.' : 'Check the address.'}
    </Empty>
  );
}

export function Failure({ error, retry }: { error: Error; retry(): void }): VNode {
  const again = (
    <button type="button" class="button" onClick={retry}>
      Try again
    </button>
  );
  return (
    <div role="alert" data-tone="bad">
      <Empty icon="alert" title="This could not be loaded" action={again}>
        {error.message}
      </Empty>
    </div>
  );
}

export function Loading(): VNode {
  return (
    <div class="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

interface NoticeProps {
  tone: 'info' | 'warn' | 'bad';
  onDismiss?(): void;
  children: ComponentChildren;
}

export function Notice({ tone, onDismiss, children }: NoticeProps): VNode {
  return (
    <div class="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon name={tone === 'info' ? 'info' : 'alert'} />
      <div>{children}</div>
      {onDismiss && (
        <button type="button" class="button quiet dismiss" onClick={onDismiss}>
          Dismiss
        </button>
      )}
    </div>
  );
}

export function Refusal({ error }: { error: Error | undefined }): VNode | null {
  return error ? <Notice tone="bad">{error.message}</Notice> : null;
}

export function Loaded<Data>({
  query,
  children,
}: {
  query: Query<Data>;
  children(data: Data): ComponentChildren;
}): VNode {
  const { data, error, reload } = query;
  if (data === undefined) return error ? <Failure error={error} retry={reload} /> : <Loading />;
  return (
    <>
      {error && <Notice tone="warn">{error.message} What you see may be out of date.</Notice>}
      {children(data)}
    </>
  );
}
