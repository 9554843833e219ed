import { afterAll, beforeAll, expect, test } from 'vitest';
import { Client } from '../../src/client/index.ts';
import { type App, page, startApp } from '../support/runtime.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

test("a webhook's hidden secret stays within its origin, and moves only for the owner", async () => {
  const [hook, other] = [app.site(() => 'ok'), app.site(() => 'ok')];
  const { id } = await app.crawl({ seeds: [app.site({ '/': page('home') }).url()] });
  const edit = (url: string, secret = '[hidden]', client = app.client) =>
    client.updateCrawl(id, { webhook: { url, secret } });
  await expect(edit(hook.url('/a'))).rejects.toThrow('no value is stored');
  await expect(edit(hook.url('/a'), 'no key')).rejects.toThrow('webhook.secret: must be whsec_');
  await edit(hook.url('/a'), `whsec_${btoa('a key for these tests')}`);

  const { token } = await app.client.createToken({ name: 'writer', access: 'write' });
  const writer = new Client({ url: app.url, token });
  await edit(hook.url('/a'), '[hidden]', writer);
  await expect(edit(hook.url('/b'), '[hidden]', writer)).rejects.toMatchObject({ status: 403 });
  await expect(edit(other.url('/a'))).rejects.toThrow('does not move to another origin');
  expect((await edit(hook.url('/b'))).options.webhook).toEqual({ url: hook.url('/b') });
});
