// The option `fields` as text: `name = selector` on each line, or JSON for what that cannot say.
import type { Crawl } from '../../../client/index.ts';

type Fields = Crawl['options']['fields'];

const LINE = /^([^={]+?)\s*=\s*(.+)$/;

function readJson(text: string): Fields {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Error(`Fields to read: this starts as JSON, but is not. ${(error as Error).message}`);
  }
}

export function readFields(text: string): Fields {
  if (text.trim().startsWith('{')) return readJson(text);
  const fields = new Map<string, string>();
  for (const [place, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const [, name, css] = LINE.exec(line.trim()) ?? [];
    if (!name || !css) throw new Error(`Fields to read, line ${place + 1}: must be name = selector`);
    if (fields.has(name)) throw new Error(`Fields to read, line ${place + 1}: ${name} is named twice`);
    fields.set(name, css);
  }
  return fields.size > 0 ? Object.fromEntries(fields) : null;
}

export function writeFields(fields: Fields): string {
  const entries = Object.entries(fields ?? {});
  const fitsLines = entries.every(
    ([name, css]) => typeof css === 'string' && LINE.exec(`${name} = ${css}`.trim())?.[1] === name,
  );
  return fitsLines ? entries.map(([name, css]) => `${name} = ${css}`).join('\n') : JSON.stringify(fields, null, 2);
}
