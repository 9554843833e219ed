import { comparableEscapes } from './escapes.ts';
import { isNoiseParam, withoutPathSession } from './noise.ts';
import { collapseSlashes } from './normalize.ts';
import { originOf, pathOf } from './parts.ts';

export interface DedupeOptions {
  ignoreScheme: boolean;
  ignoreTrailingSlash: boolean;
  ignoreParams: string[];
}

/** In `ignoreParams`, it stands for them all. */
export const EVERY_PARAM = '*';
const MAY_HOLD_NOISE = /[?;(]/;

function queryKey(query: string, ignoreParams: string[]): string {
  if (ignoreParams.includes(EVERY_PARAM)) return '';
  const ignored = ignoreParams.map(comparableEscapes);
  const kept: { name: string; text: string }[] = [];
  for (const param of comparableEscapes(query).split('&')) {
    const equals = param.indexOf('=');
    const name = equals < 0 ? param : param.slice(0, equals);
    const value = equals < 0 ? '' : param.slice(equals + 1);
    const text = value === '' ? name : param;
    if (text !== '' && !ignored.includes(name) && !isNoiseParam(name.toLowerCase(), value)) kept.push({ name, text });
  }
  // By name alone: the order of a repeated name's values can matter, and the sort is stable.
  kept.sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
  return kept.map((param) => param.text).join('&');
}

/** URLs with equal keys are one page. The key is a URL on the same host, but is never requested. */
export function dedupeKey(link: string, options: DedupeOptions): string {
  const route = link.indexOf('#');
  if (route >= 0) return dedupeKey(link.slice(0, route), options) + link.slice(route);
  const url = collapseSlashes(options.ignoreScheme ? link.replace(/^http:/, 'https:') : link);
  if (!MAY_HOLD_NOISE.test(url) && !(options.ignoreTrailingSlash && url.endsWith('/'))) return url;

  let path = withoutPathSession(pathOf(url));
  if (options.ignoreTrailingSlash) path = path.replace(/\/\/?$/, '') || '/';
  const queryStart = url.indexOf('?');
  const query = queryStart < 0 ? '' : queryKey(url.slice(queryStart + 1), options.ignoreParams);
  return originOf(url) + path + (query && `?${query}`);
}
