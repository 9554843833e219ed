// Opens a file with PDF.js, which is loaded on first use and is given no way to the network.
import { Buffer } from 'node:buffer';
import { brotliDecompressSync } from 'node:zlib';
import type { PDFDocumentLoadingTask } from 'unpdf/pdfjs';
import { installMeter } from './meter.ts';

type Open = (bytes: Uint8Array) => PDFDocumentLoadingTask;

/** Gives character maps, and no fonts or decoders: nothing is drawn. */
class BundledData {
  #cmaps: Uint8Array | undefined;

  async fetch({ kind, filename }: { kind: string; filename: string }): Promise<Uint8Array> {
    if (kind !== 'cMapUrl') throw new Error(`${filename} is not bundled.`);
    const { packed, spans } = await import('../../../../generated/cmaps.js');
    const span = spans[filename];
    if (!span) throw new Error(`${filename} is not bundled.`);
    this.#cmaps ??= brotliDecompressSync(Buffer.from(packed, 'base64'));
    return new Uint8Array(this.#cmaps.subarray(...span));
  }
}

/** PDF.js takes a buffer over only if the view fills it, and would otherwise hold a copy beside it. */
function wholeBufferOf({ buffer, byteOffset, length }: Uint8Array): Uint8Array {
  const isOwn = byteOffset === 0 && buffer.byteLength - length < 1024 && length > 1024 * 1024;
  return isOwn ? new Uint8Array(buffer).fill(0x20, length) : new Uint8Array(buffer, byteOffset, length).slice();
}

let loaded: Open | undefined;

/** The function that it gives may use up its bytes. */
export async function loadPdfJs(): Promise<Open> {
  if (loaded) return loaded;
  const { getDocument, VerbosityLevel } = await import('unpdf/pdfjs');
  const open: Open = (bytes) =>
    getDocument({
      data: wholeBufferOf(bytes),
      BinaryDataFactory: BundledData,
      verbosity: VerbosityLevel.ERRORS,
      useWorkerFetch: false,
      useWasm: false,
      useSystemFonts: true,
      disableFontFace: true,
      isOffscreenCanvasSupported: false,
    });
  await installMeter(open);
  loaded = open;
  return open;
}
