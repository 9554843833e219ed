// A page's forms, with what a browser would send of each if nothing were typed.
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer } from 'htmlparser2';

type Attributes = Map<string, string>;

export interface Control {
  /** An input's type, `submit` for a button that submits, `select` or `textarea`. */
  type: string;
  name: string;
  /** Empty for a box that is not ticked. */
  values: string[];
  attributes: Attributes;
}

export interface Form {
  attributes: Attributes;
  controls: Control[];
}

interface Tag {
  name: string;
  isEnd: boolean;
  attributes: Attributes;
  /** What follows it, up to the next tag of interest. */
  text: string;
}

const OF_INTEREST = /^(?:base|form|input|button|select|option|textarea|template)$/;
const MAX_TAGS = 20_000;

/** htmlparser2's own parser takes quadratic time over deep nesting, so only its tokenizer is used. */
function tagsOf(html: string): Tag[] {
  const tags: Tag[] = [];
  let tag: Tag | undefined;
  let [attribute, value] = ['', ''];
  const begin = (isEnd: boolean) => (start: number, end: number) => {
    const name = html.slice(start, end).toLowerCase();
    tag =
      OF_INTEREST.test(name) && tags.length < MAX_TAGS ? { name, isEnd, attributes: new Map(), text: '' } : undefined;
    if (tag) tags.push(tag);
  };
  const pass = (): void => {};
  const tokenizer = new Tokenizer(
    { decodeEntities: false },
    {
      onopentagname: begin(false),
      onclosetag: begin(true),
      onattribname(start, end) {
        [attribute, value] = [html.slice(start, end).toLowerCase(), ''];
      },
      onattribdata(start, end) {
        value += html.slice(start, end);
      },
      onattribend() {
        if (tag && !tag.attributes.has(attribute)) tag.attributes.set(attribute, decodeHTMLAttribute(value));
      },
      ontext(start, end) {
        if (tag) tag.text += html.slice(start, end);
      },
      onattribentity: pass,
      ontextentity: pass,
      onopentagend: pass,
      onselfclosingtag: pass,
      oncdata: pass,
      oncomment: pass,
      ondeclaration: pass,
      onprocessinginstruction: pass,
      onend: pass,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return tags;
}

function chosenOf({ attributes }: Tag, options: Tag[]): string[] {
  const selected = options.filter((option) => option.attributes.has('selected'));
  const first = options.find((option) => !option.attributes.has('disabled'));
  const chosen = attributes.has('multiple') ? selected : [selected.at(-1) ?? first ?? []].flat();
  return chosen
    .filter((option) => !option.attributes.has('disabled'))
    .map((option) => option.attributes.get('value') ?? decodeHTML(option.text).replace(/\s+/g, ' ').trim());
}

function controlOf(tag: Tag, options: Tag[]): Control {
  const { attributes } = tag;
  const control = (type: string, values: string[]): Control => ({
    type,
    name: attributes.get('name') ?? '',
    values,
    attributes,
  });
  if (tag.name === 'select') return control('select', chosenOf(tag, options));
  if (tag.name === 'textarea') return control('textarea', [decodeHTML(tag.text).replace(/^\r?\n/, '')]);
  const type = attributes.get('type')?.toLowerCase() || (tag.name === 'button' ? 'submit' : 'text');
  if (type !== 'checkbox' && type !== 'radio') return control(type, [attributes.get('value') ?? '']);
  return control(type, attributes.has('checked') ? [attributes.get('value') ?? 'on'] : []);
}

export function readForms(html: string): { forms: Form[]; baseHref: string | undefined } {
  const forms: Form[] = [];
  const fields: { tag: Tag; around: Form | undefined; options: Tag[] }[] = [];
  let baseHref: string | undefined;
  let open: Form | undefined;
  let templates = 0;
  for (const tag of tagsOf(html)) {
    const { name, isEnd, attributes } = tag;
    if (name === 'template') templates = Math.max(0, templates + (isEnd ? -1 : 1));
    else if (templates > 0) continue;
    else if (isEnd) open = name === 'form' ? undefined : open;
    else if (name === 'base') baseHref ??= attributes.get('href');
    else if (name === 'option') fields.at(-1)?.options.push(tag);
    else if (name !== 'form') fields.push({ tag, around: open, options: [] });
    else if (!open) {
      open = { attributes, controls: [] };
      forms.push(open);
    }
  }
  const byId = new Map(forms.toReversed().map((form) => [form.attributes.get('id'), form]));
  for (const { tag, around, options } of fields) {
    const owner = tag.attributes.has('form') ? byId.get(tag.attributes.get('form')) : around;
    owner?.controls.push(controlOf(tag, options));
  }
  return { forms, baseHref };
}
