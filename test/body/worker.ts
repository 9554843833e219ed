// Runs the body and page readers on what a test server sends, on workerd, whose zlib and streams are not Node's.
import { createHash } from 'node:crypto';
import { toUtf8 } from '../../src/core/body/charset.ts';
import { decodedChunks, readBody, UndecodableError } from '../../src/core/body/read.ts';
import { readPage } from '../../src/core/html/read-page.ts';

interface Job {
  url: string;
  coding: string | null;
  maxBytes: number;
  asPage?: boolean;
  asChunks?: boolean;
}

async function run({ url, coding, maxBytes, asPage, asChunks }: Job) {
  try {
    if (asChunks) {
      let largest = 0;
      for await (const { length } of decodedChunks((await fetch(url)).body, coding))
        largest = Math.max(largest, length);
      return { largest };
    }
    const { bytes, truncated } = await readBody((await fetch(url)).body, coding, maxBytes);
    if (!asPage) return { length: bytes.length, hash: createHash('sha1').update(bytes).digest('hex'), truncated };
    const { utf8, encoding } = toUtf8(bytes, 'text/html');
    return readPage(utf8, 'http://site.test/', encoding, 'edgecrawl');
  } catch (error) {
    return { error: error instanceof UndecodableError ? 'undecodable' : 'source', message: String(error) };
  }
}

export default { fetch: async (request: Request) => Response.json(await run(await request.json())) };
