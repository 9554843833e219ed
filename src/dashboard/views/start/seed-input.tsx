import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { formatBytes } from '../../../client/format.ts';
import { Field } from '../../ui/form.tsx';
import { Icon } from '../../ui/icon.tsx';

export interface Seeds {
  text: string;
  /** Takes the place of the text. */
  file: File | null;
}

/** A file may be dropped anywhere in the window, since a near miss would make the browser open it. */
function useFileDrop(onFile: (file: File) => void): boolean {
  const [isOver, setIsOver] = useState(false);
  useEffect(() => {
    const stop = new AbortController();
    const handle = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setIsOver(event.type === 'dragover');
      const [file] = event.dataTransfer.files;
      if (event.type === 'drop' && file) onFile(file);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, handle, { signal: stop.signal });
    return () => stop.abort();
  }, [onFile]);
  return isOver;
}

export function SeedInput({ seeds, onChange }: { seeds: Seeds; onChange(seeds: Seeds): void }): VNode {
  const { text, file } = seeds;
  const picker = useRef<HTMLInputElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const isOver = useFileDrop((file) => onChange({ text, file }));
  useEffect(() => box.current?.focus(), []);
  return (
    <div class="stack whole">
      {!file && (
        <Field label="URLs" hint="One on each line. The crawl starts from these seeds and follows their links.">
          {(control) => (
            <textarea
              {...control}
              ref={box}
              rows={4}
              required
              spellcheck={false}
              autocapitalize="off"
              placeholder="https://example.com/"
              value={text}
              onInput={(event) => onChange({ file, text: event.currentTarget.value })}
            />
          )}
        </Field>
      )}
      <div class={isOver ? 'drop over' : 'drop'}>
        <Icon name={file ? 'file' : 'upload'} />
        <p role="status">{file ? `${file.name} (${formatBytes(file.size)})` : 'Or drop a text or CSV file here'}</p>
        <button
          type="button"
          class="button"
          onClick={() => (file ? onChange({ text, file: null }) : picker.current?.click())}
        >
          {file ? 'Remove the file' : 'Choose a file'}
        </button>
        <input
          ref={picker}
          type="file"
          hidden
          accept=".txt,.csv,.tsv,text/*"
          onChange={({ currentTarget }) => {
            onChange({ text, file: currentTarget.files?.[0] ?? null });
            // So that the same file can be chosen again.
            currentTarget.value = '';
          }}
        />
      </div>
    </div>
  );
}
