import * as fs from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { fold, pathsFor } from '../../src/laptop/cli/file-names.ts';
import { Manifest } from '../../src/laptop/cli/folder-manifest.ts';
import { Mirror } from '../../src/laptop/cli/mirror.ts';
import { workspace } from '../cli/workspace.ts';
import { hub } from '../crawl/checks.ts';
import { page, startLoopbackSite } from '../support/site.ts';

const SITE = 'https://a.test';

function filesIn(folder) {
  const files = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name).slice(folder.length + 1));
  const shown = paths.filter((path) => path !== '.edgecrawl-files');
  return Object.fromEntries(shown.map((path) => [path, fs.readFileSync(join(folder, path), 'utf8')]));
}

function mirrored() {
  const { dir } = workspace();
  const root = join(dir, 'out');
  function sync(texts) {
    const mirror = new Mirror(root);
    const outcomes = Object.entries(texts).map(([path, text]) => mirror.put(SITE + path, text));
    outcomes.push(...mirror.removeTheRest());
    mirror.close();
    return outcomes.map(({ fate }) => fate);
  }
  function write(path, text) {
    fs.mkdirSync(join(root, path, '..'), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
  return { dir, root, sync, write };
}

test.each([
  ['https://a.test/', 'a.test/index.md'],
  ['http://a.test:8080/docs/', 'a.test_8080/docs/index.md'],
  ['http://[::1]/3.12/Intro.html', '_1_/3.12/Intro.md'],
  ['https://a.test/issues?page=2&sort=id', 'a.test/issues_page=2_sort=id.md'],
  ['https://a.test/%E6%96%B0%E9%97%BB/%FF', 'a.test/新闻/_FF.md'],
  ['https://a.test/..%2F..%2Fetc/%5C..%5Cx', 'a.test/_._.._etc/_.._x.md'],
  ['https://con.test/aux/NUL.txt', 'con_.test/aux_/NUL_.txt.md'],
  ['https://a.test/.git/a.md/end./-rf', 'a.test/_git/a_md/end_/_rf.md'],
])('%s is named %s', (url, path) => {
  expect(pathsFor(url)[0]).toBe(path);
});

test('any URL has short names that every system takes', async () => {
  const words = ['/', '..', '.', '%2F', '%5C', '%00', ' ', ':', '*', '?', '~1', 'CON', 'com1', '.md', '新'.repeat(30)];
  const property = fc.property(fc.array(fc.constantFrom(...words, 'x'.repeat(70)), { maxLength: 30 }), (parts) => {
    for (const path of pathsFor(`${SITE}/${parts.join('')}`)) {
      expect(Buffer.byteLength(path)).toBeLessThanOrEqual(190);
      expect(path).toMatch(/\.md$/);
      for (const name of path.split('/'))
        expect(name).not.toMatch(/^$|^\.|\.$|[\p{Cc} \\:*?"<>|~]|^(con|com1)(\.|$)/iu);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 500 });
});

test('URLs that would share a name get a file each, and keep it', () => {
  const { root, sync } = mirrored();
  const paths = ['/a', '/A', '/a.html', '/caf%C3%A9', '/cafe%CC%81', '/b?', '/b*', '/b:', '/a.md/b'];
  paths.push(`/${'x'.repeat(300)}1`, `/${'x'.repeat(300)}2`);
  sync(Object.fromEntries(paths.map((path) => [path, path])));
  const files = filesIn(root);
  expect(new Set(Object.keys(files).map(fold)).size).toBe(paths.length);
  const reversed = Object.fromEntries(paths.toReversed().map((path) => [path, path]));
  expect(new Set(sync(reversed))).toEqual(new Set(['unchanged']));
  expect(filesIn(root)).toEqual(files);
});

test('a second run writes what changed or was deleted, and removes what is gone', () => {
  const { root, sync } = mirrored();
  sync({ '/same': '1', '/changed': '1', '/deleted': '1', '/deep/er/gone': '1' });
  const { ino, mtimeMs } = fs.statSync(join(root, 'a.test/same.md'));
  fs.rmSync(join(root, 'a.test/deleted.md'));
  expect(sync({ '/same': '1', '/changed': '2', '/deleted': '1' })).toEqual([
    'unchanged',
    'written',
    'written',
    'removed',
  ]);
  expect(fs.statSync(join(root, 'a.test/same.md'))).toMatchObject({ ino, mtimeMs });
  expect(fs.readdirSync(join(root, 'a.test')).sort()).toEqual(['changed.md', 'deleted.md', 'same.md']);
  expect(filesIn(root)['a.test/changed.md']).toBe('2');
});

test('files that it did not write, or that were edited, stay as they are', () => {
  const { root, sync, write } = mirrored();
  const theirs = { 'a.test/taken.md': 'mine', 'a.test/docs': 'a file', 'a.test/old/notes.md': 'notes' };
  for (const [path, text] of Object.entries(theirs)) write(path, text);
  sync({ '/taken': '1', '/docs/a': '2', '/old/a': '3', '/edited': '4' });
  expect(Object.keys(filesIn(root))).toHaveLength(7);
  write('a.test/edited.md', 'better');
  expect(sync({ '/edited': '5' })).toEqual(['edited', 'removed', 'removed', 'removed']);
  expect(sync({})).toEqual(['edited']);
  expect(filesIn(root)).toEqual({ ...theirs, 'a.test/edited.md': 'better' });
});

test('nothing is written or removed through a symbolic link, or outside the folder', () => {
  const { dir, root, sync } = mirrored();
  const outside = join(dir, 'outside');
  sync({ '/moved/a': 'same', '/sibling': 'same' });
  fs.renameSync(join(root, 'a.test/moved'), outside);
  for (const name of ['moved', 'linked']) fs.symlinkSync(outside, join(root, 'a.test', name));
  fs.symlinkSync(join(outside, 'new.md'), join(root, 'a.test/dangling.md'));
  const manifest = new Manifest(root);
  manifest.save({ ...manifest.find(`${SITE}/sibling`), url: 'stray', path: '../outside/a.md' });
  manifest.close();
  expect(sync({ '/linked/b': '1', '/dangling': '2' }).slice(0, 2)).toEqual(['written', 'written']);
  expect(filesIn(outside)).toEqual({ 'a.md': 'same' });
});

test('it recovers from a crash before a write, and from a lost manifest', () => {
  const { root, sync, write } = mirrored();
  sync({ '/a': '1' });
  sync({ '/a': '2' });
  write('a.test/a.md', '1');
  expect(sync({ '/a': '3' })).toEqual(['written']);
  fs.rmSync(join(root, '.edgecrawl-files'));
  expect(sync({ '/a': '3' })).toEqual(['unchanged']);
  expect(sync({})).toEqual(['removed']);
});

test('a folder that a newer release wrote is left alone', () => {
  const { root, sync } = mirrored();
  sync({ '/a': '1' });
  const manifest = new DatabaseSync(join(root, '.edgecrawl-files'));
  manifest.exec('PRAGMA user_version = 1');
  manifest.close();
  expect(() => sync({})).toThrow('a newer release');
  expect(filesIn(root)).toEqual({ 'a.test/a.md': '1' });
});

test('two exports cannot share a folder', () => {
  const { root } = mirrored();
  const first = new Mirror(root);
  expect(() => new Mirror(root)).toThrow('another export');
  first.close();
});

test('crawl --out DIR/ mirrors a site, and takes no failure for a removal', async () => {
  const site = await startLoopbackSite(hub(['/same', '/changed', '/gone', '/failing', '/unlinked']));
  onTestFinished(site.close);
  const { dir, run, json } = workspace();
  const crawl = () => run('crawl', site.url(), '--delay', '0', '--retries', '0', '--out', 'docs/site/');
  const files = () => filesIn(join(dir, 'docs/site', new URL(site.origin).host.replace(':', '_')));
  expect(await crawl()).toMatchObject({ status: 0, stderr: expect.stringContaining('6 written') });
  expect(files()['same.md']).toMatch(`---\nurl: "${site.url('/same')}"\ntitle: "/same"\n---\n\n`);

  const changes = { '/changed': page('news'), '/gone': { status: 404 }, '/failing': { status: 500 } };
  site.routes = hub(['/same', ...Object.keys(changes)], changes);
  expect((await crawl()).stderr).toContain('1 removed');
  expect(files()).toHaveProperty(['unlinked.md']);
  expect(files()).toHaveProperty(['failing.md']);
  site.routes['/failing'] = page('mended');
  expect((await crawl()).stderr).toContain('1 removed');
  expect(Object.keys(files()).sort()).toEqual(['changed.md', 'failing.md', 'index.md', 'same.md']);
  expect(files()['changed.md']).toContain('All about news.');
  expect((await json('export', '--out', 'docs/site')).files).toEqual({
    written: 0,
    unchanged: 4,
    removed: 0,
    edited: 0,
  });

  site.routes = { '/robots.txt': { status: 404 }, '*': { status: 503 } };
  expect((await crawl()).status).toBe(1);
  expect(Object.keys(files())).toHaveLength(4);
});

test('a crawl that stops at a limit removes nothing that it did not get to, and one that fails replaces no export', async () => {
  const site = await startLoopbackSite({ '/': page('home', '/a'), '/a': page('a', '/b'), '/b': page('b') });
  onTestFinished(site.close);
  const { dir, run } = workspace();
  const crawl = (...flags) => run('crawl', site.url(), '--delay', '0', '--retries', '0', ...flags);
  await crawl('--out', 'site/');
  for (const limit of ['--max-pages=1', '--max-depth=0']) await crawl('--out', 'site/', limit);
  expect(Object.keys(filesIn(join(dir, 'site')))).toHaveLength(3);

  fs.writeFileSync(join(dir, 'pages.jsonl'), 'good');
  site.routes = { '*': { status: 503 } };
  expect(await crawl('--out', 'pages.jsonl')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Left pages.jsonl'),
  });
  expect(fs.readFileSync(join(dir, 'pages.jsonl'), 'utf8')).toBe('good');
});

test.each([
  [['--out', 'docs/', '--format', 'csv'], 'takes Markdown'],
  [['--out', 'file/docs/'], 'cannot write'],
])('export %j is wrong usage', async (args, message) => {
  const { dir, run } = workspace();
  fs.writeFileSync(join(dir, 'file'), '');
  expect(await run('export', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
