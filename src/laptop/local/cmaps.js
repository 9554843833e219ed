// Plain JavaScript: wrangler runs this with a bare `node`, which strips no types under node_modules.
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { brotliCompressSync, constants } from 'node:zlib';

/** Higher ones take seconds, and this runs whenever the local runtime starts. */
const QUICK = { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } };

/** The source of a module that holds Adobe's character maps, without which many CJK PDFs have no text. */
export function bundleCmaps() {
  const folder = join(dirname(createRequire(import.meta.url).resolve('pdfjs-dist/package.json')), 'cmaps');
  const names = readdirSync(folder).filter((name) => name.endsWith('.bcmap'));
  const files = names.sort().map((name) => readFileSync(join(folder, name)));
  let end = 0;
  const spans = names.map((name, at) => {
    end += files[at].length;
    return [name, [end - files[at].length, end]];
  });
  return [
    `/*! ${readFileSync(join(folder, 'LICENSE'), 'utf8')} */`,
    `export const spans = ${JSON.stringify(Object.fromEntries(spans))};`,
    `export const packed = '${brotliCompressSync(Buffer.concat(files), QUICK).toString('base64')}';\n`,
  ].join('\n');
}
