import type { VNode } from 'preact';
import type { ExportQuery } from '../../../client/index.ts';
import { downloads, forgetDownload, startDownload } from '../../state/exports.ts';
import { isLive } from '../../state/pace.ts';
import { crawlAddress, useRoute } from '../../state/route.ts';
import { useStore } from '../../state/store.ts';
import { Icon } from '../../ui/icon.tsx';
import { Notice } from '../../ui/states.tsx';
import type { ViewProps } from './props.ts';

interface Format {
  name: string;
  about: string;
  ending: string;
  query: ExportQuery;
}

const FORMATS: Format[] = [
  {
    name: 'JSONL with Markdown',
    about: 'A page a line, with its main content. For language models and search engines.',
    ending: '-markdown.jsonl',
    query: { format: 'jsonl', content: 'markdown' },
  },
  {
    name: 'JSONL',
    about: 'Every URL with its state, title and headers, and no content. For scripts.',
    ending: '.jsonl',
    query: { format: 'jsonl' },
  },
  {
    name: 'CSV',
    about: 'Every URL as a row, with its state and title. For spreadsheets.',
    ending: '.csv',
    query: { format: 'csv' },
  },
  {
    name: 'WARC',
    about: 'Every stored response, with its headers and body. For web archives.',
    ending: '.warc.gz',
    query: { format: 'warc' },
  },
];

function Download({ id, format }: { id: string; format: Format }): VNode {
  const name = id + format.ending;
  const { progress, failure, stop } = useStore(downloads)[name] ?? {};
  return (
    <section class="card padded stack download" aria-label={format.name}>
      <div>
        <h2>{format.name}</h2>
        <p class="muted">{format.about}</p>
      </div>
      {failure && <Notice tone="bad">The export failed, and no file was saved. {failure}</Notice>}
      <div class="buttons">
        <button type="button" class="button" onClick={stop ?? (() => startDownload(id, name, format.query))}>
          <Icon name={stop ? 'stop' : 'download'} /> {stop ? 'Stop' : 'Download'}
        </button>
        <span class="muted" role="status" aria-busy={stop !== undefined}>
          {progress}
        </span>
      </div>
    </section>
  );
}

export function Exports({ crawl }: ViewProps): VNode {
  return (
    <>
      {isLive(crawl) && <Notice tone="info">The crawl is still running, so an export holds what it has so far.</Notice>}
      <div class="halves">
        {FORMATS.map((format) => (
          <Download key={format.name} id={crawl.id} format={format} />
        ))}
      </div>
      <p class="muted">
        A download goes on while this tab is open. For gigabytes, or a folder of Markdown files, use{' '}
        <code>edgecrawl export {crawl.id} --out PATH</code>.
      </p>
    </>
  );
}

/** Those under way or failed, above any view but their own. */
export function Downloads(): VNode {
  const here = useRoute().path.join('/');
  const open = Object.entries(useStore(downloads)).filter(
    ([, { crawl, stop, failure }]) => (stop || failure) && here !== `crawls/${crawl}/export`,
  );
  return (
    <>
      {open.map(([name, { crawl, progress, failure }]) => (
        <Notice key={name} tone={failure ? 'bad' : 'info'} onDismiss={failure ? () => forgetDownload(name) : undefined}>
          <a href={crawlAddress(crawl, 'export')}>{name}</a>{' '}
          {failure ? (
            `could not be downloaded. ${failure}`
          ) : (
            <span aria-live="off">is being downloaded. {progress}</span>
          )}
        </Notice>
      ))}
    </>
  );
}
