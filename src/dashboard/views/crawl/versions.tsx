// A page's earlier contents, and how each differs from the one before.
import type { VNode } from 'preact';
import { formatTime } from '../../../client/format.ts';
import type { Explanation } from '../../../client/index.ts';
import { useQuery } from '../../state/query.ts';
import { crawlAddress } from '../../state/route.ts';
import { api } from '../../state/session.ts';
import { DiffLines } from '../../ui/diff.tsx';
import { Card } from '../../ui/parts.tsx';
import { Loaded } from '../../ui/states.tsx';

export function VersionDiff({ id, url, version }: { id: string; url: string; version: number }): VNode {
  const answer = useQuery(`${version} ${url}`, () => api().diff(id, url, { to: version }));
  return (
    <Loaded query={answer}>
      {({ from, to, diff }) => (
        <>
          <p class="muted small">
            {from !== null && `From version ${from} to version ${to}. `}
            {from === null &&
              (to === 1 ? 'The first version. ' : `No version before ${to} is kept, so every line shows as new. `)}
            {diff === '' && 'The text does not differ.'}
          </p>
          {diff !== '' && <DiffLines diff={diff} />}
        </>
      )}
    </Loaded>
  );
}

interface VersionsProps {
  id: string;
  page: Explanation;
  shown: number | null;
  as: string | undefined;
}

export function Versions({ id, page: { url, version: latest }, shown, as }: VersionsProps): VNode {
  const versions = useQuery(`${latest} ${url}`, () => api().versions(id, url));
  return (
    <Card title="Versions">
      <Loaded query={versions}>
        {(kept) => (
          <ol class="versions">
            {kept.map(({ version, at }) => (
              <li key={version}>
                <a
                  href={crawlAddress(id, 'page', { url, version: String(version), as })}
                  aria-current={version === shown ? 'true' : undefined}
                >
                  Version {version}
                </a>{' '}
                <span class="muted small">{formatTime(at)}</span>
              </li>
            ))}
            {kept.length === 0 && <li class="muted">None is kept.</li>}
          </ol>
        )}
      </Loaded>
    </Card>
  );
}
