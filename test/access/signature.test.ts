import { createPublicKey } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createVerifier, httpbis } from 'http-message-signatures';
import { expect, onTestFinished, test } from 'vitest';
import { readSigningKey } from '../../src/core/url/signature.ts';
import { workspace } from '../cli/workspace.ts';
import { page, startApp } from '../support/runtime.ts';

const DIRECTORY = '/.well-known/http-message-signatures-directory';

test.each([
  ['cloudflare', '"https://crawler.test"'],
  ['draft', `sig1="https://crawler.test${DIRECTORY}"`],
])("another library verifies requests in the form %s, by the directory's key", async (form, agent) => {
  const { dir, start } = workspace();
  const file = join(dir, 'key.json');
  const made = await start(['signing-key', file]).ended;
  const key = readFileSync(file, 'utf8');
  expect([made.stdout.includes(JSON.parse(key).d), statSync(file).mode & 0o077]).toEqual([false, 0]);
  expect((await start(['signing-key', file]).ended).status).toBe(2);

  const app = await startApp({ vars: { SIGNING_KEY: key, PUBLIC_URL: 'https://crawler.test/', SIGNATURE_FORM: form } });
  onTestFinished(() => app.stop());
  const seen = [];
  const site = app.site((visit) => seen.push(visit) && page('Home'));
  await app.crawl({ seeds: [site.url()] });

  const directory = await fetch(app.url + DIRECTORY);
  const [jwk] = (await directory.json()).keys;
  expect(jwk.d).toBeUndefined();
  const verify = createVerifier(createPublicKey({ key: jwk, format: 'jwk' }), 'ed25519');
  const config = {
    keyLookup: async ({ keyid }) => (keyid === jwk.kid ? { id: keyid, algs: ['ed25519'], verify } : null),
  };
  const answer = { status: 200, headers: Object.fromEntries(directory.headers) };
  expect(await httpbis.verifyMessage(config, answer, { method: 'GET', url: directory.url, headers: {} })).toBe(true);
  expect(seen.map(({ path }) => path)).toContain('/robots.txt');
  for (const { url, headers } of seen) {
    expect(headers['signature-agent']).toBe(agent);
    expect(await httpbis.verifyMessage(config, { method: 'GET', url, headers })).toBe(true);
    expect(await httpbis.verifyMessage(config, { method: 'GET', url: 'http://other.test/', headers })).toBe(false);
  }
});

test.each(['', 'secret', '{}', 'null', '{"kty":"OKP","crv":"Ed25519","x":"a"}'])('%j is no signing key', (text) => {
  expect(readSigningKey(text)).toBeNull();
});
