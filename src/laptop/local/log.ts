import { appendFileSync, renameSync, statSync } from 'node:fs';

const MAX_LOG_BYTES = 16 * 1024 * 1024;

export interface LogEntry {
  time: string;
  level: string;
  [field: string]: unknown;
}

/** Makes an entry from a line of output. A JSON object keeps its fields; anything else becomes `message`. */
export function toLogEntry(level: string, line: string): LogEntry {
  return { time: new Date().toISOString(), level, ...(parseObject(line) ?? { message: line }) };
}

function parseObject(line: string): object | undefined {
  try {
    return line.startsWith('{') ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

/** Appends JSON lines to `file`, and keeps one earlier file as `file.1`. */
export function logTo(file: string): (entry: LogEntry) => void {
  let bytes = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  return (entry) => {
    const line = `${JSON.stringify(entry)}\n`;
    try {
      if (bytes > MAX_LOG_BYTES) {
        bytes = 0;
        renameSync(file, `${file}.1`);
      }
      appendFileSync(file, line, { mode: 0o600 });
      bytes += Buffer.byteLength(line);
    } catch {
      // A log that cannot be written must not end the crawl.
    }
  };
}
