import { expect, onTestFinished, test } from 'vitest';
import { type App, type AppOptions, page, startApp, until } from '../support/runtime.ts';
import { startWeb } from '../support/site.ts';

/** Without the variable that the local runtime sets, the Worker behaves as a deployed one. */
async function deployed({ vars, ...options }: AppOptions = {}) {
  const app = await startApp({ ...options, vars: { LOCAL: '', ...vars } });
  onTestFinished(app.stop);
  return app;
}

/** A Worker that is asked at a public address knows that it is deployed. */
const postSeeds = (app: App, seeds: string[]) =>
  app.miniflare.dispatchFetch('https://crawler.example.com/v1/crawls', {
    method: 'POST',
    headers: { authorization: `Bearer ${app.token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ seeds }),
  });

test('private hosts are fetched through the binding, and public ones are not', async () => {
  const inside = await startWeb();
  onTestFinished(inside.close);
  const app = await deployed({
    vars: { INTRANET_DOMAINS: 'corp.test' },
    serviceBindings: { INTRANET: { external: { address: inside.address, http: {} } } },
  });
  const [wiki, named, uninvited, guarded, hook] = [
    'wiki.internal',
    'docs.corp.test',
    'payroll.corp.test',
    'db.internal',
    'wiki.internal:81',
  ].map((hostname) =>
    inside.add({ '/robots.txt': 'User-agent: *\nDisallow: /no', '/': page(hostname, '/no') }, { hostname }),
  );
  const outside = app.site({ '/': page('outside', uninvited.url(), guarded.url()) });
  const webhook = { url: hook.url(), secret: 'whsec_a2V5' };
  const { id } = await app.crawl({
    seeds: [wiki.url(), named.url(), outside.url()],
    scope: 'any',
    retries: 0,
    webhook,
  });
  expect((await app.pages(id, 'fetched')).map(({ url }) => url).sort()).toEqual([
    outside.url(),
    named.url(),
    wiki.url(),
  ]);
  expect([wiki.paths(), uninvited.requests, guarded.requests, inside.strays]).toEqual([['/'], [], [], []]);
  await until(() => hook.requests.length > 0);
});

test('with no binding, a private seed is told why it cannot be crawled', async () => {
  const app = await deployed();
  const site = app.site({ '/': page('public') });
  const post = (seeds: string[]) => postSeeds(app, seeds);
  const message = expect.stringMatching(/wiki.internal is a private host.*Workers VPC binding/);
  expect(await (await post(['wiki.internal'])).json()).toEqual({ error: { code: 'invalid-request', message } });
  expect(await (await post(['wiki.internal', site.url()])).json()).toMatchObject({
    seedCount: 1,
    rejected: [{ message }],
  });

  const { id } = await app.crawl({ seeds: ['http://wiki.internal'], retries: 0 });
  expect(await app.pages(id)).toMatchObject([{ detail: message }]);
});

/** These are sites of the test's own web, like any other: nothing is sent to the addresses. */
const PUBLIC_ADDRESSES = ['93.184.216.34', '[2606:2800:220:1::1]'];

test.each([
  ['no binding', undefined],
  ['a binding', { INTRANET: () => new Response(null, { status: 502 }) }],
])('with %s, a public address is refused as a seed, and never requested as a link', async (_, serviceBindings) => {
  const app = await deployed({ serviceBindings });
  const message = expect.stringMatching(/is an IP address.*only by name/);
  for (const hostname of PUBLIC_ADDRESSES) {
    const bare = app.site({ '/': page('bare') }, { hostname });
    expect(await (await postSeeds(app, [bare.url()])).json()).toEqual({ error: { code: 'invalid-request', message } });
    const { id } = await app.crawl({ seeds: [app.site({ '/': page('named', bare.url()) }).url()], scope: 'any' });
    expect(await app.client.explain(id, bare.url())).toMatchObject({ state: 'skipped', detail: message });
    expect(bare.requests).toEqual([]);
  }
});

test('a local run fetches a public address', async () => {
  const app = await startApp();
  onTestFinished(app.stop);
  const seeds = PUBLIC_ADDRESSES.map((hostname) => app.site({ '/': page(hostname) }, { hostname }).url());
  expect((await app.crawl({ seeds })).counts.fetched).toBe(2);
});
