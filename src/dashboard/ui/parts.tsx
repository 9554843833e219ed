// Small pieces that many views share.
import type { ComponentChildren, VNode } from 'preact';
import { formatRelative, formatTime } from '../../client/format.ts';
import { crawlAddress } from '../state/route.ts';
import { readableUrl, webAddress } from '../text/urls.ts';
import { capitalize } from '../text/words.ts';

interface CardProps {
  title?: string;
  hint?: ComponentChildren;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, hint, aside, children }: CardProps): VNode {
  return (
    <section class="card" aria-label={title}>
      {title && (
        <header>
          <div>
            <h2>{title}</h2>
            {hint && <p class="muted">{hint}</p>}
          </div>
          {aside}
        </header>
      )}
      {children}
    </section>
  );
}

export function Badge({ name }: { name: string }): VNode {
  return (
    <span class="badge" data-tone={name}>
      {capitalize(name)}
    </span>
  );
}

export function Bar({ share, tone }: { share: number; tone: string }): VNode {
  return (
    <span class="bar" data-tone={tone} aria-hidden="true">
      <span style={{ width: `${100 * (share || 0)}%` }} />
    </span>
  );
}

export function Time({ at }: { at: string }): VNode {
  return (
    <time dateTime={at} title={formatTime(at)}>
      {formatRelative(at)}
    </time>
  );
}

/** Rows with no value are left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChildren> }): VNode {
  const known = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface PageLinkProps {
  id: string;
  url: string;
  title?: string | null;
  /** Words or phrases to mark there, one on each line. */
  find?: string;
}

/** A link to what the crawl holds for a URL. */
export function PageLink({ id, url, title, find }: PageLinkProps): VNode {
  return (
    <>
      <a class="clamped" href={crawlAddress(id, 'page', { url, find })}>
        <bdi>{title || readableUrl(url)}</bdi>
      </a>
      {title && <span class="clamped muted small">{readableUrl(url)}</span>}
    </>
  );
}

/** A link to the web, or just its words if the address is of any other kind. */
export function OutwardLink({ url, children }: { url: string; children: ComponentChildren }): VNode {
  const href = webAddress(url);
  if (!href) return <span>{children}</span>;
  return (
    <a href={href} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}

/** Links that pick one of several forms of a view. */
export function Choices({
  label,
  current,
  links,
}: {
  label: string;
  current: string;
  links: Record<string, string>;
}): VNode {
  return (
    <nav class="choices" aria-label={label}>
      {Object.entries(links).map(([name, href]) => (
        <a key={name} href={href} aria-current={href === current ? 'true' : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}
