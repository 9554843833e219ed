import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { UsageError } from '../exit.ts';
import { addExportFlags, type ExportFlags, exportQuery, exportTarget, saveExport } from '../export-file.ts';
import { findCrawl, OPTIONAL_CRAWL_ARGUMENT } from '../find-crawl.ts';
import { warnIfUnfinished } from '../follow.ts';
import { addSessionFlags, type SessionFlags, withSession } from '../session.ts';
import { print, printJson } from '../terminal.ts';

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .description("write a crawl's pages to a file or a folder, or as JSONL to standard output")
    .argument('[crawl]', OPTIONAL_CRAWL_ARGUMENT);
  addSessionFlags(addExportFlags(command)).action(runExport);
}

function runExport(prefix: string | undefined, flags: SessionFlags & ExportFlags): Promise<void> {
  const target = exportTarget(flags);
  if (!target && exportQuery(flags).format === 'warc' && process.stdout.isTTY)
    throw new UsageError('WARC is binary: give --out FILE');

  return withSession(flags, async ({ client }) => {
    const crawl = await findCrawl(client, prefix);
    warnIfUnfinished(crawl);
    if (!target) return toStandardOutput(client.export(crawl.id, exportQuery(flags)));
    const files = await saveExport(client, crawl.id, target);
    if (flags.json) printJson({ id: crawl.id, file: resolve(target.file), format: target.format, files });
    else print(`Wrote ${resolve(target.file)}`);
  });
}

/** A pipe gets the exact bytes. A terminal gets lines that cannot control it. */
async function toStandardOutput(chunks: AsyncIterable<Uint8Array>): Promise<void> {
  if (!process.stdout.isTTY) return pipeline(chunks, process.stdout, { end: false });
  const input = Readable.from(chunks, { objectMode: false });
  for await (const line of createInterface({ input, crlfDelay: Infinity })) print(line);
}
