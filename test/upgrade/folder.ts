// The data folder that release 0.1.0 left. make-folder.ts made it.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';

const FIXTURE = join(import.meta.dirname, '../fixtures/release-0.1.0.json.br');
export const { ids, seen, files } = JSON.parse(brotliDecompressSync(readFileSync(FIXTURE)).toString());

export function unpack(dataDir: string): void {
  for (const [name, hex] of Object.entries(files)) {
    mkdirSync(dirname(join(dataDir, name)), { recursive: true });
    writeFileSync(join(dataDir, name), Buffer.from(hex, 'hex'));
  }
}
