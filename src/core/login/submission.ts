// Picks the sign-in form, and fills it in as a browser would.
import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { normalizeLink } from '../url/normalize.ts';
import { originOf } from '../url/parts.ts';
import { type Control, type Form, readForms } from './forms.ts';

export type Fields = Record<string, string>;

/** A form that is ready to be sent. It holds nothing of what is typed: null stands for that. */
export interface Submission {
  page: string;
  action: string;
  entries: [name: string, value: string | null][];
  encoding: string;
  isMultipart: boolean;
}

const MAX_FORM_CHARS = 500_000;
const NAMES_SHOWN = 12;
const NEVER_SENT = new Set(['button', 'reset', 'file']);
const OTHER_PURPOSE = /regist|sign.?up|join|forgot|reset|cancel|create|subscribe/i;
const ESCAPED_IN_FORMS = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

const isButton = ({ type }: Control): boolean => type === 'submit' || type === 'image';
const isTyped = (control: Control): boolean =>
  !isButton(control) && !NEVER_SENT.has(control.type) && control.type !== 'hidden';
const passwordsIn = ({ controls }: Form): number => controls.filter(({ type }) => type === 'password').length;
const lackedBy = ({ controls }: Form, names: string[]): string[] =>
  names.filter((name) => !controls.some((control) => control.name === name));
const saysOtherPurpose = ({ attributes }: Form | Control): boolean =>
  ['action', 'formaction', 'id', 'name', 'value'].some((name) => OTHER_PURPOSE.test(attributes.get(name) ?? ''));

/** Lower is likelier. A form for new accounts often has the same fields, and more. */
function unlikelinessOf(form: Form, names: string[]): number {
  const others = form.controls.filter((each) => isTyped(each) && each.values[0] === '' && !names.includes(each.name));
  const isForNewPassword = form.controls.some(({ attributes }) => attributes.get('autocomplete') === 'new-password');
  const doubts = Math.abs(passwordsIn(form) - 1) + Number(saysOtherPurpose(form)) + Number(isForNewPassword);
  return lackedBy(form, names).length * 10_000 + doubts * 100 + Math.min(others.length, 99);
}

/** Whether the page asks for these fields, one of them a password. A form that changes a password asks for more. */
export function hasSignInForm(html: string, names: string[]): boolean {
  if (!/type\s*=\s*["']?password/i.test(html)) return false;
  return readForms(html).forms.some((form) => passwordsIn(form) === 1 && lackedBy(form, names).length === 0);
}

function entriesOf(
  { controls }: Form,
  pressed: Control | undefined,
  names: string[],
  encoding: string,
): Submission['entries'] {
  const left = new Set(names);
  // A decoy may share a field's name, so the one that a person would type into is filled.
  const filled = new Set([...controls.filter(isTyped), ...controls].filter(({ name }) => left.delete(name)));
  return controls.flatMap((control): Submission['entries'] => {
    const { type, name, values, attributes } = control;
    if (filled.has(control)) return [[name, null]];
    if (control === pressed && type === 'image')
      return ['x', 'y'].map((axis) => [name ? `${name}.${axis}` : axis, '1']);
    const isLeftOut = NEVER_SENT.has(type) || attributes.has('disabled') || (isButton(control) && control !== pressed);
    if (name === '' || isLeftOut || names.includes(name)) return [];
    return values.map((value) => [name, name === '_charset_' && type === 'hidden' ? encoding : value]);
  });
}

function describeLack(form: Form | undefined, names: string[]): string {
  const lacked = form && lackedBy(form, names);
  if (!form || !lacked || (lacked.length === names.length && passwordsIn(form) === 0))
    return 'has no sign-in form. If JavaScript makes it, send a Cookie in headers instead.';
  const quoted = (list: string[]): string =>
    [...new Set(list)]
      .slice(0, NAMES_SHOWN)
      .map((name) => `"${name.slice(0, 60)}"`)
      .join(', ');
  const offered = form.controls.flatMap((control) => (isTyped(control) && control.name) || []);
  return `has a form with no field ${quoted(lacked)}. Its fields are ${quoted(offered) || 'unnamed'}: use those names in login.fields.`;
}

/** Answers what to send, or what is wrong with the page, as the rest of a sentence about it. */
export function prepareSubmission(
  html: string,
  page: string,
  pageEncoding: string,
  names: string[],
): Submission | string {
  const { forms, baseHref } = readForms(html);
  const [best] = forms.map((form) => ({ form, rank: unlikelinessOf(form, names) })).sort((a, b) => a.rank - b.rank);
  if (!best || lackedBy(best.form, names).length > 0) return describeLack(best?.form, names);
  const { form } = best;
  const buttons = form.controls.filter(isButton);
  const pressed =
    buttons.find(({ name }) => names.includes(name)) ?? buttons.find((each) => !saysOtherPurpose(each)) ?? buttons[0];
  const setting = (name: string): string =>
    (pressed?.attributes.get(`form${name}`) ?? form.attributes.get(name) ?? '').trim();

  if (setting('method').toLowerCase() !== 'post')
    return 'has a form that is not sent by POST, which would put the password in a URL. If JavaScript sends it, send a Cookie in headers instead.';
  const action = setting('action')
    ? normalizeLink(setting('action'), URL.parse(baseHref ?? '', page)?.href ?? page)
    : page;
  if (action === null || originOf(action) !== originOf(page))
    return `has a form that goes to ${action ? originOf(action) : 'no http or https URL'}, and what login types goes only to the form's own origin.`;
  const accepted =
    (form.attributes.get('accept-charset') ?? '')
      .split(/[\s,]+/)
      .map(normalizeEncoding)
      .find(Boolean) ?? pageEncoding;
  const encoding = /^(?:utf-16|replacement)/.test(accepted) ? 'utf-8' : accepted;
  const entries = entriesOf(form, pressed, names, encoding);
  if (JSON.stringify(entries).length > MAX_FORM_CHARS) return `has a form of over ${MAX_FORM_CHARS} characters.`;
  return { page, action, entries, encoding, isMultipart: setting('enctype').toLowerCase() === 'multipart/form-data' };
}

export function encodeSubmission(
  { entries, encoding, isMultipart }: Submission,
  fields: Fields,
): { type: string; body: Uint8Array } {
  const escaped = (text: string): string =>
    percentEncodeAfterEncoding(encoding, text.toWellFormed().replace(/\r\n?|\n/g, '\r\n'), ESCAPED_IN_FORMS, true);
  const pairs = entries.map(([name, value]) => [escaped(name), escaped(value ?? fields[name] ?? '')] as const);
  if (!isMultipart)
    return {
      type: 'application/x-www-form-urlencoded',
      body: Buffer.from(pairs.map((pair) => pair.join('=')).join('&')),
    };
  const bytesOf = (text: string): string => unescape(text.replaceAll('+', ' '));
  const boundary = crypto.randomUUID();
  const parts = pairs.map(
    ([name, value]) =>
      `--${boundary}\r\nContent-Disposition: form-data; name="${bytesOf(name).replace(/["\r\n]/g, escape)}"\r\n\r\n${bytesOf(value)}\r\n`,
  );
  return {
    type: `multipart/form-data; boundary=${boundary}`,
    body: Buffer.from(`${parts.join('')}--${boundary}--\r\n`, 'latin1'),
  };
}
