import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../../support/runtime.ts';
import { docx } from './files.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const served = (body, type = 'application/octet-stream') => ({ body, headers: { 'content-type': type } });
const saved = (name) => readFileSync(new URL(`saved/${name}`, import.meta.url));

function compoundFile(stream) {
  const file = Buffer.alloc(1536);
  file.write('d0cf11e0a1b11ae1', 'hex');
  file.writeUInt16LE(file.write(`${stream}\0`, 640, 'utf16le'), 640 + 64);
  return file;
}

test.each(['ferry.docx', 'ferry.pptx', 'ferry.xlsx'])('%s, which LibreOffice saved, is read', async (name) => {
  const site = app.site({ '/download': served(saved(name), 'text/html') });
  const url = site.url('/download');
  const { id } = await app.crawl({ seeds: [url], maxDepth: 0 });
  const answer = await app.request('GET', `/v1/crawls/${id}/content?url=${encodeURIComponent(url)}&format=markdown`);
  expect(`${await answer.text()}\n`).toBe(saved(`${name}.txt`).toString());
});

test('files with no text say why', async () => {
  const site = app.site({
    '/locked': served(compoundFile('EncryptedPackage')),
    '/locked.xlsx': served(compoundFile('EncryptedPackage'), 'text/html'),
    '/old.doc': served(compoundFile('WordDocument'), 'application/msword'),
    '/empty': served(docx('<w:p/>')),
    '/cut': served(saved('ferry.pptx').subarray(0, 3000)),
  });
  const expected = {
    '/locked': { noText: 'encrypted' },
    '/locked.xlsx': { noText: 'encrypted' },
    '/old.doc': { noText: 'unsupported-type', detail: expect.stringContaining('Save it as .docx') },
    '/empty': { noText: 'no-text-layer' },
    '/cut': { noText: 'damaged' },
  };
  const { id } = await app.crawl({ seeds: Object.keys(expected).map((path) => site.url(path)) });
  for (const [path, facts] of Object.entries(expected))
    expect(await app.client.explain(id, site.url(path))).toMatchObject({
      state: 'fetched',
      indexable: false,
      ...facts,
    });
});
