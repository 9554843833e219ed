// What differs between two fetches of a page that nobody has edited.

import { Buffer } from 'node:buffer';
import { withoutVolatileText } from '../html/volatile-text.ts';
import { EVERY_PARAM } from '../url/key.ts';
import { isNoiseParam, withoutPathSession } from '../url/noise.ts';

const LINK = /https?:\/\/(?:\\.|[^\s"<>()\\]){1,8192}/g;
/** In a table of values, a separator ends it. */
const BARE_LINK = /https?:\/\/[^\s"<>()\\,;|]{1,8192}/g;
/** A replacement holds all of its matches at once. */
const SLICE_CHARS = 64 * 1024;
const TOKEN_NAME =
  /[cx]srf|(?<!an)nonce|^(?:_?token|authenticity_token|sectok|sesskey|_?_requestverificationtoken|atl_token|form_key)$/;
const SIGNATURE_NAME = /^(?:sig|signature|x-amz-signature|x-goog-signature|hmac|jwt)$/;
/** These go with a signature, and change when it does. */
const SIGNED_NAME = /^(?:x-amz-.+|x-goog-.+|expires?|exp|policy|key-pair-id|awsaccesskeyid|s[etvp]|sk[a-z]+)$/;
const CLOCK_NAME = /^(?:_|_?ts?|time|timestamp|cb|nocache|cachebuster|rand|rnd)$/;
/** Cloudflare hides an address under a new key each time. */
const HIDDEN_EMAIL = /(?<=\/cdn-cgi\/l\/email-protection#)([\da-f]{2})((?:[\da-f]{2}){1,320})/;
const TARGET = /\]\((?:\\.|[^()\\\n]){0,8192}\)/g;
const INLINE_MARKS = /[[\]*_`\\]/g;
const BLOCK_MARKS = /^(?:[\s>]|[-#]+ |\d+\. ){1,40}/;

function isNoise(name: string, value: string, isSigned: boolean): boolean {
  if (isNoiseParam(name, value) || (isSigned && (SIGNATURE_NAME.test(name) || SIGNED_NAME.test(name)))) return true;
  return (
    (TOKEN_NAME.test(name) && value.length >= 6) ||
    (CLOCK_NAME.test(name) && /^(?:1\d{9}(?:\d{3})?|0\.\d{8,})$/.test(value))
  );
}

function withoutTokens(link: string, ignoreParams: string[]): string {
  const plain = link.replace(/\\(.)/g, '$1').replace(/%28/g, '(').replace(/%29/g, ')');
  const [, path = '', query = '', fragment = ''] = /^([^?#]*)(?:\?([^#]*))?(.*)/.exec(plain) ?? [];
  const params = (ignoreParams.includes(EVERY_PARAM) ? '' : query).split('&').map((text) => {
    const [name = '', value = ''] = text.split('=', 2);
    return { text, name, value };
  });
  const isSigned = params.some(({ name, value }) => SIGNATURE_NAME.test(name.toLowerCase()) && value.length >= 16);
  const kept = params
    .filter(
      ({ text, name, value }) => text && !ignoreParams.includes(name) && !isNoise(name.toLowerCase(), value, isSigned),
    )
    .map(({ text }) => text);
  return (withoutPathSession(path) + (kept.length > 0 ? `?${kept.join('&')}` : '') + fragment).replace(
    HIDDEN_EMAIL,
    (_, key: string, hidden: string) =>
      Buffer.from(hidden, 'hex')
        .map((byte: number) => byte ^ Number.parseInt(key, 16))
        .join(),
  );
}

/** A time may run through a link or emphasis, as in `[9 minutes](…) ago`, so it is sought in the line's bare words. */
function withoutTimes(line: string): string {
  const words = line.replace(TARGET, '').replace(INLINE_MARKS, '').replace(BLOCK_MARKS, '');
  const stable = withoutVolatileText(words);
  return stable === words ? line : `${BLOCK_MARKS.exec(line)?.[0] ?? ''}${stable}${line.match(TARGET)?.join('') ?? ''}`;
}

/** Text less its relative times, render timings, and the tokens and tracking in its links. */
export function withoutNoise(text: string, isMarkdown: boolean, ignoreParams: string[] = []): string {
  const slices: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf('\n', start + SLICE_CHARS) + 1 || text.length;
    const slice = text
      .slice(start, end)
      .replace(isMarkdown ? LINK : BARE_LINK, (link) => withoutTokens(link, ignoreParams));
    slices.push(slice.replace(/^.+$/gm, isMarkdown ? withoutTimes : (line) => withoutVolatileText(line)));
    start = end;
  }
  return slices.join('');
}
