import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type App, startApp } from '../support/runtime.ts';
import { application, shell } from './sites.ts';

let app: App;
beforeAll(async () => {
  app = await startApp();
});
afterAll(() => app.stop());

const paths = ['/p/1', '/p/2', '/p/3', '/p/4', '/p/5'];

describe.concurrent('with no browser', () => {
  it('ends, marks the shells alone, and says how to get one', async () => {
    const site = app.site({ ...application([]), '/short': '<p>Closed</p><script src="/app.js"></script>' });
    const { id, notes, usage } = await app.crawl({ seeds: [...paths, '/short'].map((path) => site.url(path)) });
    expect(notes.join()).toMatch(/5 pages that seem to need JavaScript were not rendered.*install Chromium/);
    expect([usage.browserSeconds, site.hits('/app.js')]).toEqual([0, 0]);
    const lacking = { state: 'fetched', noText: 'needs-javascript', indexable: false, duplicateOf: null };
    for (const path of paths) expect(await app.client.explain(id, site.url(path))).toMatchObject(lacking);
    expect(await app.client.explain(id, site.url('/short'))).toMatchObject({ noText: null, indexable: true });
  });

  it("drops a seed's route where nothing is rendered", async () => {
    const site = app.site({ '/plain': '<p>Plain words.</p>', '/app': shell() });
    const fetchedOf = async (request) =>
      (await app.pages((await app.crawl(request)).id, 'fetched')).map(({ url }) => url);
    expect(await fetchedOf({ seeds: [site.url('/plain#/a'), site.url('/plain#!b')] })).toEqual([site.url('/plain')]);
    expect(await fetchedOf({ seeds: [site.url('/app#/a')], render: 'never' })).toEqual([site.url('/app')]);
  });

  it('takes a new release of the shell for neither a wall nor a change', async () => {
    const site = app.site({ '*': shell() });
    const { id } = await app.crawl({ seeds: paths.map((path) => site.url(path)), render: 'never' });
    site.routes = { '*': shell('<p>Loading…</p>') };
    await app.client.recrawl(id);
    expect((await app.completed(id)).stopReason).toBe('exhausted');
    expect((await app.client.listChanges(id, { round: 2 })).changes).toEqual([]);
  });

  it('tries the shells again, and no other page, when render is switched on', async () => {
    const site = app.site({ ...application([]), '/plain': '<p>Plain words.</p>' });
    const { id } = await app.crawl({ seeds: [site.url(), site.url('/plain')], render: 'never' });
    expect((await app.client.explain(id, site.url())).advice).toBe('Set render to "auto".');
    await app.client.updateCrawl(id, { render: 'auto' });
    expect((await app.completed(id)).notes.join()).not.toContain('"never"');
    expect((await app.client.explain(id, site.url())).detail).toContain('No browser was found');
    expect([site.hits('/'), site.hits('/plain')]).toEqual([2, 1]);
  });
});
