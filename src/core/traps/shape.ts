import { pathAndQueryOf } from '../url/parts.ts';

const MAX_SEGMENTS = 6;
const MAX_PARAMETERS = 8;
const WORD = /^(?:[A-Za-z_.~-]{1,24}(?:#!?)?|#!?)$/;

/** A fixed part of a site's layout is a short word; digits, escapes and long slugs vary. */
const isWord = (text: string): boolean => WORD.test(text) && text.split('-').length <= 3;

function mask(segment: string): string {
  if (/^\d+$/.test(segment)) return '{n}';
  return `*${/\.[A-Za-z]{1,5}$/.exec(segment)?.[0] ?? ''}`;
}

function pathShape(path: string, hasQuery: boolean): string {
  const segments = path.slice(1).split('/');
  const isFolder = segments.at(-1) === '';
  if (isFolder) segments.pop();
  // Inside a folder the last segment names the page, unless a query does.
  const leaf = segments.length > 1 && !hasQuery ? segments.length - 1 : -1;
  const masked = segments
    .slice(0, MAX_SEGMENTS)
    .map((segment, at) => (at !== leaf && isWord(segment) ? segment : mask(segment)));
  if (segments.length > MAX_SEGMENTS) masked.push('**');
  else if (isFolder) masked.push('');
  return `/${masked.join('/')}`;
}

function queryShape(query: string): string {
  const names = query.split('&').map((pair) => {
    const name = (pair.split('=', 1)[0] ?? '').replace(/(\[|%5B).*/i, '');
    return isWord(name) ? name : '*';
  });
  return [...new Set(names)].sort().slice(0, MAX_PARAMETERS).join('&');
}

/** The path with its variable parts masked, and the names of the parameters: `/issues/{n}?tab`. */
export function shapeOf(key: string): string {
  const rest = pathAndQueryOf(key);
  const at = rest.indexOf('?');
  return at < 0 ? pathShape(rest, false) : `${pathShape(rest.slice(0, at), true)}?${queryShape(rest.slice(at + 1))}`;
}

/** Where a URL is counted once its site has too many shapes: its top folder, and at last the whole site. */
export const folderShapeOf = (shape: string): string => `${/^\/[^/?]+(?=[/?])/.exec(shape)?.[0] ?? ''}/**`;
export const SITE_SHAPE = '/**';
