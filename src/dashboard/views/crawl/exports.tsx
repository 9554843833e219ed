import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { formatBytes } from '../../../client/format.ts';
import type { ExportQuery } from '../../../client/index.ts';
import { useAction } from '../../state/action.ts';
import { gather, saveFile } from '../../state/download.ts';
import { isLive } from '../../state/pace.ts';
import { api } from '../../state/session.ts';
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
  const { run, isBusy, error } = useAction();
  const [progress, setProgress] = useState('');
  const stop = useRef<AbortController | null>(null);
  useEffect(() => () => stop.current?.abort(), []);

  async function download(): Promise<void> {
    stop.current = new AbortController();
    setProgress('Starting…');
    const chunks = api().export(id, format.query);
    const file = await gather(chunks, stop.current.signal, (bytes) => setProgress(`${formatBytes(bytes)} so far…`));
    if (file) saveFile(id + format.ending, file);
    setProgress(file ? `Downloaded ${formatBytes(file.size)}` : 'Stopped');
  }

  return (
    <section class="card padded stack download" aria-label={format.name}>
      <div>
        <h2>{format.name}</h2>
        <p class="muted">{format.about}</p>
      </div>
      {error && <Notice tone="bad">The export failed, and no file was saved. {error.message}</Notice>}
      <div class="buttons">
        <button type="button" class="button" onClick={() => (isBusy ? stop.current?.abort() : run(download))}>
          <Icon name={isBusy ? 'stop' : 'download'} /> {isBusy ? 'Stop' : 'Download'}
        </button>
        <span class="muted" role="status" aria-busy={isBusy}>
          {!error && progress}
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
        Stay on this view until a download ends. For gigabytes, or a folder of Markdown files, use{' '}
        <code>edgecrawl export {crawl.id} --out PATH</code>.
      </p>
    </>
  );
}
