// A backup file: a gzipped tar of a label, the installation's files, and a SHA-256 of their names and bytes.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, createGzip } from 'node:zlib';
import { extract, type Header, pack } from 'tar-stream';
import manifest from '../../../../package.json' with { type: 'json' };
import { DiskFullError, requireRoom } from '../disk.ts';
import { isKeptPath, keptFiles } from './files.ts';

const FORMAT = 1;
const LABEL = 'edgecrawl-backup.json';
const CHECKSUM = 'checksum';
const NOTE_BYTES = 4096;
const CHUNK_BYTES = 256 * 1024;

export interface Label {
  format: number;
  release: string;
  createdAt: string;
}

type Chunks = AsyncIterable<Uint8Array>;
type Entry = Chunks & { header: Header };

/** Its message follows the file's name. */
class BadFileError extends Error {}

const FOREIGN = 'is not a backup that `edgecrawl backup` made.';
const DAMAGED = 'is cut short or damaged. Use another copy of it.';

/** Passes chunks on, and shows each to `see`. */
const watching = (see: (chunk: Uint8Array) => unknown) =>
  async function* (chunks: Chunks): Chunks {
    for await (const chunk of chunks) {
      see(chunk);
      yield chunk;
    }
  };

/** Waits for both, so that nothing is still writing when the caller cleans up. The first to fail has the cause. */
async function together(tasks: Promise<unknown>[], stop: (error: Error) => void): Promise<void> {
  let failure: Error | undefined;
  const fail = (error: Error): void => {
    failure ??= error;
    stop(error);
  };
  await Promise.all(tasks.map((task) => task.catch(fail)));
  if (failure) throw failure;
}

export async function writeArchive(root: string, file: string, createdAt: string): Promise<void> {
  const tar = pack();
  async function fill(): Promise<void> {
    const hash = createHash('sha256');
    const label: Label = { format: FORMAT, release: manifest.version, createdAt };
    tar.entry({ name: LABEL, mode: 0o600 }, JSON.stringify(label));
    for (const name of keptFiles(root)) {
      if (!isKeptPath(name)) throw new Error(`${name} in the data folder has a name that could not be restored.`);
      const { size } = statSync(join(root, name));
      hash.update(`${name}\0${size}\0`);
      await pipeline(
        createReadStream(join(root, name), { highWaterMark: CHUNK_BYTES }),
        watching((chunk) => hash.update(chunk)),
        tar.entry({ name, size, mode: 0o600 }) as unknown as NodeJS.WritableStream,
      );
    }
    tar.entry({ name: CHECKSUM, mode: 0o600 }, hash.digest('hex'));
    tar.finalize();
  }
  const writing = pipeline(
    tar as unknown as NodeJS.ReadableStream,
    // Most of it is packs, which are compressed already.
    createGzip({ level: constants.Z_BEST_SPEED, chunkSize: CHUNK_BYTES }),
    // A server may be using the same disk.
    watching(() => requireRoom(dirname(file))),
    createWriteStream(file, { flags: 'wx', mode: 0o600, flush: true }),
  );
  await together([writing, fill()], (error) => tar.destroy(error));
}

async function labelOf(entry: Entry): Promise<Label> {
  if (entry.header.name !== LABEL || entry.header.size > NOTE_BYTES) throw new BadFileError(FOREIGN);
  const label: Label = JSON.parse(await text(entry));
  if (label.format > FORMAT || label.release.localeCompare(manifest.version, 'en', { numeric: true }) > 0)
    throw new BadFileError(`was made by a newer edgecrawl (${label.release}). Upgrade, and then restore it.`);
  if (label.format !== FORMAT || Number.isNaN(Date.parse(label.createdAt))) throw new BadFileError(FOREIGN);
  return label;
}

/** Unpacks into `root`, whose content is good only if this returns. */
export async function readArchive(file: string, root: string): Promise<Label> {
  const tar = extract();
  let label: Label | undefined;
  let isWhole = false;
  async function unpack(): Promise<void> {
    const hash = createHash('sha256');
    for await (const entry of tar as unknown as AsyncIterable<Entry>) {
      const { name, size, type } = entry.header;
      if (!label) label = await labelOf(entry);
      else if (isWhole) throw new BadFileError(DAMAGED);
      else if (name === CHECKSUM) {
        isWhole = size <= NOTE_BYTES && (await text(entry)) === hash.digest('hex');
        if (!isWhole) throw new BadFileError(DAMAGED);
      } else {
        if (type !== 'file' || !isKeptPath(name))
          throw new BadFileError(`holds "${name.slice(0, 200)}", which is no file of a data folder.`);
        requireRoom(root, size);
        hash.update(`${name}\0${size}\0`);
        mkdirSync(dirname(join(root, name)), { recursive: true, mode: 0o700 });
        await pipeline(
          watching((chunk) => hash.update(chunk))(entry),
          createWriteStream(join(root, name), { flags: 'wx', mode: 0o600, flush: true }),
        );
      }
    }
  }
  const reading = pipeline(createReadStream(file), createGunzip(), tar as unknown as NodeJS.WritableStream);
  // Leaving the loop destroys the stream, whose own error would hide the reason.
  let refusal: unknown;
  const unpacking = unpack().catch((error: unknown) => {
    refusal = error;
    throw error;
  });
  const isOfSystem = (error: unknown): boolean => error instanceof DiskFullError || 'syscall' in Object(error);
  const failure = await together([reading, unpacking], (error) => tar.destroy(error)).catch((error: unknown) => error);
  if (refusal instanceof BadFileError) throw new Error(`${file} ${refusal.message}`);
  const trouble = [refusal, failure].find(isOfSystem);
  if (trouble) throw trouble;
  if (failure || !label || !isWhole) throw new Error(`${file} ${label ? DAMAGED : FOREIGN}`);
  return label;
}
