import { randomBytes } from 'node:crypto';
import fs, { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { pack } from 'tar-stream';
import { expect, onTestFinished, test } from 'vitest';
import { backUp, restore } from '../../src/laptop/local/backup/backup.ts';
import { takeSnapshot } from '../../src/laptop/local/backup/snapshot.ts';
import { DataFolder } from '../../src/laptop/local/data-folder.ts';
import { serveHolds } from '../../src/laptop/local/hold.ts';
import { Pace } from '../../src/worker/pipeline/3-fetch/schedule/pace.ts';
import { workspace } from '../cli/workspace.ts';

const BLOB = `state/r2/bucket/blobs/${'b'.repeat(120)}`;

async function saved() {
  const space = workspace();
  const folder = new DataFolder(join(space.dir, 'data'));
  folder.write(BLOB, randomBytes(300_000).toString('hex'));
  folder.write('state/empty', '');
  folder.write('token', 'the token');
  const file = join(space.dir, 'saved');
  await backUp(folder.path, file);
  return { ...space, folder, file };
}

function archive(label, ...headers) {
  const tar = pack();
  tar.entry(
    { name: 'edgecrawl-backup.json' },
    JSON.stringify({ format: 1, release: '0.1.0', createdAt: new Date(), ...label }),
  );
  for (const header of headers) tar.entry(header, '');
  tar.finalize();
  return buffer(tar).then(gzipSync);
}

test('a stopped installation comes back, but only into an empty folder', async () => {
  const { dir, folder, file, run } = await saved();
  await expect(restore(file, folder.path)).rejects.toThrow('is not empty');
  expect((await run('restore', file, '--data', 'new')).status).toBe(0);
  const restored = new DataFolder(join(dir, 'new'));
  for (const name of [BLOB, 'state/empty', 'token']) expect(restored.read(name)).toBe(folder.read(name));
  await expect(backUp(join(dir, 'typo'), file)).rejects.toThrow('holds no installation');
  await expect(backUp(folder.path, join(folder.path, 'state/x'))).rejects.toThrow('inside the data folder');
  await expect(backUp(folder.path, dir)).rejects.toThrow('ordinary file');
});

test("a folder of the user's own is never taken for a draft", async () => {
  const { dir, folder, file } = await saved();
  const other = new DataFolder(join(dir, 'other'));
  for (const each of [folder, other]) each.write('draft-report/text', 'mine');
  await backUp(folder.path, file);
  await expect.soft(restore(file, other.path)).rejects.toThrow('is not empty');
  expect([folder, other].map((each) => each.read('draft-report/text'))).toEqual(['mine', 'mine']);
});

/** Puts `standIns` in place of those functions of node:fs, for one test. */
function replaceInFs(standIns) {
  const originals = Object.fromEntries(Object.keys(standIns).map((name) => [name, fs[name]]));
  const use = (functions) => {
    Object.assign(fs, functions);
    syncBuiltinESMExports();
  };
  use(standIns);
  onTestFinished(() => use(originals));
}
const failing = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

test('a folder that another user owns, as a mounted volume, is restored into', async () => {
  const { dir, file } = await saved();
  replaceInFs({ chmodSync: failing('EPERM') });
  await restore(file, join(dir, 'volume'));
  const modes = ['state', 'token'].map((name) => fs.statSync(join(dir, 'volume', name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600]);
});

test('bodies that cannot be linked are copied only while there is room', async () => {
  const { dir, folder } = await saved();
  folder.write(BLOB, 'x'.repeat(3e6));
  replaceInFs({ linkSync: failing('EXDEV'), statfsSync: () => ({ blocks: 100, bavail: 33, bsize: 1e6 }) });
  await expect(takeSnapshot(folder, new DataFolder(join(dir, 'copy')).path)).rejects.toThrow('is full');
});

test('a bad file is refused by its fault, and leaves nothing', async () => {
  const { dir, file } = await saved();
  const good = readFileSync(file);
  const altered = gunzipSync(good);
  altered[100_000] ^= 1;
  const cases = [
    ['', 'is not a backup'],
    ['some text', 'is not a backup'],
    [gzipSync('text '.repeat(500)), 'is not a backup'],
    [good.subarray(0, good.length >> 1), 'cut short'],
    [good.subarray(0, -4), 'cut short'],
    [gzipSync(altered), 'damaged'],
    [await archive({}), 'cut short'],
    [await archive({ format: 2 }), 'newer'],
    [await archive({ release: '10.0.0' }), 'newer'],
    [await archive({}, { name: 'state/../../../../out' }), 'no file of a data folder'],
    [await archive({}, { name: join(dir, 'out') }), 'no file of a data folder'],
    [await archive({}, { name: 'state/link', type: 'symlink', linkname: dir }), 'no file of a data folder'],
  ];
  for (const [bytes, message] of cases) {
    writeFileSync(file, bytes);
    await expect(restore(file, join(dir, 'a/b'))).rejects.toThrow(message);
    expect(readdirSync(dir).sort()).toEqual(['data', 'saved']);
  }
});

test('a full disk keeps the earlier backup, and leaves nothing new', async () => {
  const { dir, file, start, folder } = await saved();
  const before = [readFileSync(file, 'hex'), readdirSync(folder.path)];
  writeFileSync(join(dir, 'full'), '');
  const env = { NODE_OPTIONS: `--import=${join(import.meta.dirname, '../cli/full-disk.js')}` };
  const commands = [start(['backup', file, '--data', 'data'], env), start(['restore', file, '--data', 'new'], env)];
  for (const { ended } of commands)
    expect(await ended).toMatchObject({ status: 1, stderr: expect.stringContaining('is full') });
  expect([readFileSync(file, 'hex'), readdirSync(folder.path)]).toEqual(before);
  expect(readdirSync(dir).sort()).toEqual(['data', 'full', 'saved']);
});

test('a snapshot has what was there during the hold, whatever is written and deleted after it', async () => {
  const { dir, folder } = await saved();
  const path = 'state/d1/objects/abc.sqlite';
  mkdirSync(join(folder.path, 'state/d1/objects'), { recursive: true });
  const database = new DatabaseSync(join(folder.path, path));
  database.exec('PRAGMA journal_mode = WAL; CREATE TABLE t (v); INSERT INTO t VALUES (randomblob(400000))');
  const body = folder.read(BLOB);
  const write = (value) => {
    database.exec(`UPDATE t SET v = '${value}'; PRAGMA wal_checkpoint`);
    folder.write('state/do/host', value);
  };
  const holds = await serveHolds(() => {
    write('held');
    const resume = () => {
      write('later');
      folder.remove(BLOB);
      return true;
    };
    return { stopped: Promise.resolve(), resume };
  });
  const unlock = folder.lock();
  folder.announce({ url: '', token: '', pid: process.pid, hold: holds.address });
  const copy = new DataFolder(join(dir, 'copy'));
  await takeSnapshot(folder, copy.path);
  holds.close();
  unlock();
  database.close();
  const copied = new DatabaseSync(join(copy.path, path));
  expect([copied.prepare('SELECT v FROM t').get().v, copy.read('state/do/host'), copy.read(BLOB)]).toEqual([
    'held',
    'held',
    body,
  ]);
  copied.close();
});

test('a restored host waits a whole gap from the restore', () => {
  const storage = { read: () => ({ health: {}, restarts: 0, restingSince: 1000 }) };
  expect(new Pace(storage, false, 90_000, 80_000).gapEnd(60_000)).toBe(140_001);
});
