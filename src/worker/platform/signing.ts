import { RequestError } from '../../core/crawl/errors.ts';
import { readSigningKey, SIGNATURE_FORMS, type Signer, type SigningKey } from '../../core/url/signature.ts';
import type { Env } from './env.ts';

let last: { text: string; key: SigningKey | null } | undefined;

function refuse(name: string, what: string): never {
  throw new RequestError('unavailable', `The variable ${name} must be ${what}.`);
}

export function signingKeyOf({ SIGNING_KEY: text }: Env): SigningKey | undefined {
  if (!text) return undefined;
  if (last?.text !== text) last = { text, key: readSigningKey(text) };
  return last.key ?? refuse('SIGNING_KEY', 'a private Ed25519 key as a JWK, which "edgecrawl signing-key FILE" makes');
}

/** Undefined unless there is both a key and an address at which sites can fetch it. */
export function signerOf(env: Env): Signer | undefined {
  const key = signingKeyOf(env);
  if (!key || !env.PUBLIC_URL) return undefined;
  const url = URL.parse(env.PUBLIC_URL);
  if (!url || !/^https?:$/.test(url.protocol) || url.pathname !== '/')
    refuse('PUBLIC_URL', "the Worker's address with no path, such as https://crawler.example.com");
  const form = SIGNATURE_FORMS.find((each) => each === (env.SIGNATURE_FORM || 'cloudflare'));
  return { key, origin: url.origin, form: form ?? refuse('SIGNATURE_FORM', SIGNATURE_FORMS.join(' or ')) };
}
