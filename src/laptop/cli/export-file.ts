import { accessSync, constants, createWriteStream, existsSync, lstatSync, statSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { type Command, Option } from 'commander';
import type { Client, ExportQuery } from '../../client/index.ts';
import { UsageError } from './exit.ts';
import { checkFolder, type FolderTally, saveFolder } from './export-folder.ts';
import { count } from './parse.ts';

const EXTENSION = /\.(jsonl|ndjson|csv|warc)(\.gz)?$/i;
const FORMATS: Record<string, ExportQuery['format']> = { jsonl: 'jsonl', ndjson: 'jsonl', csv: 'csv', warc: 'warc' };

export type ExportFlags = Partial<ExportQuery> & { out?: string };
type FileTarget = ExportQuery & { file: string };
export type ExportTarget = FileTarget | { format: 'folder'; file: string; indexable?: boolean };

export function addExportFlags(command: Command): Command {
  return command
    .option(
      '-o, --out <path>',
      'write a .jsonl, .csv or .warc file (add .gz to compress it), or Markdown files in DIR/',
    )
    .addOption(
      new Option('--format <format>', 'instead of the one that the extension names').choices(['jsonl', 'csv', 'warc']),
    )
    .addOption(
      new Option('--content <form>', 'add that of each page to JSONL').choices([
        'text',
        'markdown',
        'fields',
        'chunks',
      ]),
    )
    .option('--max-chars <n>', 'the size of a chunk', count)
    .option('--indexable', 'only the pages that belong in an index');
}

export function exportQuery({ out, format, content, indexable, maxChars }: ExportFlags): ExportQuery {
  const extension = out === undefined ? 'jsonl' : EXTENSION.exec(out)?.[1]?.toLowerCase();
  const chosen = format ?? FORMATS[extension ?? ''];
  if (!chosen)
    throw new UsageError(
      `cannot tell the format of "${out}": end it in .jsonl, .csv or .warc.gz, or in / for a folder of Markdown, or give --format`,
    );
  if (content && chosen !== 'jsonl') throw new UsageError(`--content works with JSONL, not with ${chosen}`);
  return { format: chosen, content, indexable, maxChars };
}

function namesFolder(path: string): boolean {
  if (path.endsWith('/') || path.endsWith(sep)) return true;
  return !EXTENSION.test(path) && existsSync(path) && statSync(path).isDirectory();
}

function folderTarget(file: string, { format, content = 'markdown', indexable }: ExportFlags): ExportTarget {
  if (format || content !== 'markdown')
    throw new UsageError(`${file} is a folder, which takes Markdown: leave out --format and --content, or name a file`);
  checkFolder(file);
  return { format: 'folder', file, indexable };
}

/** Checks `--out` now, so that a mistake is not found at the end of a long crawl. */
export function exportTarget(flags: ExportFlags): ExportTarget | undefined {
  const { out: file } = flags;
  if (file === undefined) return undefined;
  if (namesFolder(file)) return folderTarget(file, flags);
  const query = exportQuery(flags);
  try {
    const existing = lstatSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new Error('it is a folder');
    accessSync(existing ? file : dirname(resolve(file)), constants.W_OK);
  } catch (error) {
    throw new UsageError(`cannot write ${file}: ${(error as Error).message}`);
  }
  return { ...query, file };
}

/** Answers what became of the files, if the target is a folder. */
export async function saveExport(client: Client, id: string, target: ExportTarget): Promise<FolderTally | undefined> {
  try {
    if (target.format === 'folder')
      return await withSecondTry(() => saveFolder(client, id, target.file, target.indexable));
    await saveFile(client, id, target);
    return undefined;
  } catch (error) {
    const { message } = error as Error;
    const cause =
      error instanceof TypeError ? `the download broke off (${message}). The Worker's log may say why` : message;
    throw new Error(`could not export crawl ${id} to ${target.file}: ${cause}`);
  }
}

/** A download that is cut, as when the process that served it leaves, throws a TypeError. */
function withSecondTry<Result>(download: () => Promise<Result>): Promise<Result> {
  return download().catch((error: unknown) => (error instanceof TypeError ? download() : Promise.reject(error)));
}

/** An ordinary file is replaced only by a whole export. Links, pipes and devices are written through. */
async function saveFile(client: Client, id: string, { file, ...query }: FileTarget): Promise<void> {
  const write = (path: string): Promise<void> => {
    const source = client.export(id, query);
    const arrivesZipped = query.format === 'warc';
    const recode = arrivesZipped ? /\.warc$/i.test(file) && createGunzip() : /\.gz$/i.test(file) && createGzip();
    return recode ? pipeline(source, recode, createWriteStream(path)) : pipeline(source, createWriteStream(path));
  };
  if (lstatSync(file, { throwIfNoEntry: false })?.isFile() === false) return write(file);

  const draft = `${file}.part`;
  try {
    await withSecondTry(() => write(draft));
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
