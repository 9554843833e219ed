// Web Bot Auth: HTTP message signatures (RFC 9421) by which a site can tell that a request is this installation's.
import { createPrivateKey, hash, type JsonWebKey, type KeyObject, randomBytes, sign } from 'node:crypto';

export const DIRECTORY_PATH = '/.well-known/http-message-signatures-directory';
export const SIGNATURE_FORMS = ['cloudflare', 'draft'] as const;

/** Short, since a site could show the signature as its own; but clocks differ. */
const LIFE_SECONDS = 120;

export interface SigningKey {
  secret: KeyObject;
  public: { kty: 'OKP'; crv: 'Ed25519'; x: string; kid: string };
}

export interface Signer {
  key: SigningKey;
  /** The origin that serves the key. */
  origin: string;
  form: (typeof SIGNATURE_FORMS)[number];
}

/** Null unless it is the JWK of a private Ed25519 key. */
export function readSigningKey(text: string): SigningKey | null {
  try {
    const { kty, crv, x, d } = JSON.parse(text) as JsonWebKey;
    if (kty !== 'OKP' || crv !== 'Ed25519' || !x || !d) return null;
    // RFC 7638 fixes the order of a thumbprint's members.
    const kid = hash('sha256', JSON.stringify({ crv, kty, x }), 'base64url');
    return { secret: createPrivateKey({ key: { kty, crv, x, d }, format: 'jwk' }), public: { kty, crv, x, kid } };
  } catch {
    return null;
  }
}

function signed(
  key: SigningKey,
  components: [name: string, value: string][],
  tag: string,
  now: number,
): Record<string, string> {
  const created = Math.floor(now / 1000);
  const parameters = [
    `(${components.map(([name]) => name).join(' ')})`,
    `created=${created}`,
    `expires=${created + LIFE_SECONDS}`,
    `keyid="${key.public.kid}"`,
    'alg="ed25519"',
    `nonce="${randomBytes(64).toString('base64')}"`,
    `tag="${tag}"`,
  ].join(';');
  const base = [...components, ['"@signature-params"', parameters]].map((line) => line.join(': ')).join('\n');
  return {
    'signature-input': `sig1=${parameters}`,
    signature: `sig1=:${sign(null, Buffer.from(base), key.secret).toString('base64')}:`,
  };
}

export function signRequest({ key, origin, form }: Signer, url: string, now: number): Record<string, string> {
  const isDraft = form === 'draft';
  const agent = `"${origin}${isDraft ? DIRECTORY_PATH : ''}"`;
  const components: [string, string][] = [
    ['"@authority"', new URL(url).host],
    [isDraft ? '"signature-agent";key="sig1"' : '"signature-agent"', agent],
  ];
  return { 'signature-agent': isDraft ? `sig1=${agent}` : agent, ...signed(key, components, 'web-bot-auth', now) };
}

/** Shows that whoever serves the directory at this address holds its key. */
export const signDirectory = (key: SigningKey, url: string, now: number): Record<string, string> =>
  signed(key, [['"@authority";req', new URL(url).host]], 'http-message-signatures-directory', now);
