import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { findBrowser } from '../../../src/laptop/local/find-browser.ts';

/** The installed browser behind a shell script, which may edit its flags, and notes the id and profile of each start. */
export function wrappedBrowser(editFlags = '') {
  const dir = mkdtempSync(join(tmpdir(), 'edgecrawl-test-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const [program, log] = [join(dir, 'browser'), join(dir, 'starts')];
  writeFileSync(log, '');
  writeFileSync(program, `#!/bin/sh\necho "$$ $TMPDIR" >> '${log}'\n${editFlags}\nexec '${findBrowser()}' "$@"\n`, {
    mode: 0o755,
  });
  const starts = () =>
    [...readFileSync(log, 'utf8').matchAll(/(\d+) (.*)/g)].map(([, pid, profile]) => ({ pid: Number(pid), profile }));
  return { program, starts };
}
