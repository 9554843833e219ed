const BYTES_A_BLOB = 8 * 1024 * 1024;
const KEPT_MS = 60_000;

/** Gathers a stream as blobs, which a browser may keep on disk. */
export async function gather(chunks: AsyncIterable<Uint8Array>, onProgress: (bytes: number) => void): Promise<Blob> {
  const blobs: Blob[] = [];
  let loose: BlobPart[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    loose.push(chunk as Uint8Array<ArrayBuffer>);
    bytes += chunk.length;
    onProgress(bytes);
    if (bytes < (blobs.length + 1) * BYTES_A_BLOB) continue;
    blobs.push(new Blob(loose));
    loose = [];
  }
  return new Blob([...blobs, ...loose]);
}

export function saveFile(name: string, content: BlobPart): void {
  const link = document.createElement('a');
  // A blob has this page's origin, so it gets a type that no browser runs.
  link.href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}
