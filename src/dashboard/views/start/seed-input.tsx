import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { formatBytes } from '../../../client/format.ts';
import { Field } from '../../ui/form.tsx';
import { Icon } from '../../ui/icon.tsx';
import type { Seeds } from './seeds.ts';

const keyOf = ({ name, size, lastModified }: File): string => `${name} ${size} ${lastModified}`;

/** A file may be dropped anywhere in the window, since a near miss would make the browser open it. */
function useFileDrop(onFiles: (files: File[]) => void): boolean {
  const [isOver, setIsOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const handle = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setIsOver(event.type === 'dragover');
      if (event.type === 'drop') onFiles([...event.dataTransfer.files]);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, handle, { signal: stop.signal });
    return () => stop.abort();
  }, [onFiles]);
  return isOver;
}

export function SeedInput({ seeds, onChange }: { seeds: Seeds; onChange(seeds: Seeds): void }): VNode {
  const { text, files } = seeds;
  const picker = useRef<HTMLInputElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const add = (more: File[]): void =>
    onChange({ text, files: [...new Map([...files, ...more].map((file) => [keyOf(file), file])).values()] });
  const isOver = useFileDrop(add);
  useEffect(() => box.current?.focus(), []);
  return (
    <div class="stack whole">
      <Field label="URLs" hint="One on each line. The crawl starts from these seeds and follows their links.">
        {(control) => (
          <textarea
            {...control}
            ref={box}
            rows={4}
            required={files.length === 0}
            spellcheck={false}
            autocapitalize="off"
            placeholder="https://example.com/"
            value={text}
            onInput={(event) => onChange({ files, text: event.currentTarget.value })}
          />
        )}
      </Field>
      {files.map((file) => (
        <div key={keyOf(file)} class="drop">
          <Icon name="file" />
          <p role="status">
            {file.name} ({formatBytes(file.size)})
          </p>
          <button
            type="button"
            class="button"
            aria-label={`Remove ${file.name}`}
            onClick={() => onChange({ text, files: files.filter((each) => each !== file) })}
          >
            Remove
          </button>
        </div>
      ))}
      <div class={isOver ? 'drop over' : 'drop'}>
        <Icon name="upload" />
        <p>Drop text or CSV files here, to use them too</p>
        <button type="button" class="button" onClick={() => picker.current?.click()}>
          Choose a file
        </button>
        <input
          ref={picker}
          type="file"
          hidden
          multiple
          accept=".txt,.csv,.tsv,text/*"
          onChange={({ currentTarget }) => {
            add([...(currentTarget.files ?? [])]);
            // So that the same file can be chosen again.
            currentTarget.value = '';
          }}
        />
      </div>
    </div>
  );
}
