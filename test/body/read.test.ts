import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import zlib from 'node:zlib';
import { buildSync } from 'esbuild';
import { convertV4MiniflareOptions, Miniflare } from 'miniflare';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { decodedChunks, readBody } from '../../src/core/body/read.ts';

const sha1 = (data) => createHash('sha1').update(data).digest('hex');
const lines = (count) => Buffer.from(Array.from({ length: count }, (_, i) => `<p>${sha1(`${i}`)} é</p>\n`).join(''));
const [small, large] = [lines(300), lines(22_000)];
const cat = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const whole = (bytes, truncated = false) => ({ length: bytes.length, hash: sha1(bytes), truncated });
const brotli = (bytes) => zlib.brotliCompressSync(bytes, { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 2 } });
const PACKERS = [
  ['identity', (bytes) => bytes],
  ['gzip', zlib.gzipSync],
  ['X-GZip', zlib.gzipSync],
  ['deflate', zlib.deflateSync],
  ['Deflate', zlib.deflateRawSync],
  ['br', brotli],
  ['ZSTD', zlib.zstdCompressSync],
  ['gzip, identity ,br', (bytes) => brotli(zlib.gzipSync(bytes))],
];
const COMPRESSED = PACKERS.slice(1);

let answer: (response: ServerResponse) => unknown;
let url: string;
let workerd: Miniflare;
const server = createServer((_, response) => answer(response));

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url = `http://127.0.0.1:${server.address().port}/`;
  const [bundle] = buildSync({
    entryPoints: [join(import.meta.dirname, 'worker.ts')],
    bundle: true,
    write: false,
    format: 'esm',
    external: ['node:*'],
    conditions: ['workerd', 'worker', 'browser'],
  }).outputFiles;
  const runtime = { compatibilityDate: '2026-12-01', compatibilityFlags: ['nodejs_compat'], cf: false };
  workerd = new Miniflare(convertV4MiniflareOptions({ modules: true, script: bundle.text, ...runtime }));
});

afterAll(async () => {
  await workerd.dispose();
  server.close();
  server.closeAllConnections();
});

const onWorkerd = async (job) =>
  (await workerd.dispatchFetch('http://worker/', { method: 'POST', body: JSON.stringify(job) })).json();

const inPieces = (bytes, cuts) => async (response) => {
  for (const [i, start] of [0, ...cuts].entries()) {
    response.write(bytes.subarray(start, cuts[i]));
    await sleep(3);
  }
  response.end();
};

describe('on workerd', () => {
  function read(body, coding, options = {}) {
    answer = typeof body === 'function' ? body : (response) => response.end(body);
    return onWorkerd({ url, coding, maxBytes: 5_000_000, ...options });
  }

  test.each(PACKERS)('%s: small, large, empty and in pieces', async (coding, pack) => {
    for (const plain of [small, large, cat('ok'), cat('')])
      expect(await read(pack(plain), coding)).toEqual(whole(plain));
    expect(await read(cat(''), coding)).toEqual(whole(cat('')));
    const packed = pack(small);
    expect(await read(inPieces(packed, [1, 3, 11, 900, -9, -3]), coding)).toEqual(whole(small));
  });

  test.each(PACKERS)('%s: cut at maxBytes, and only past it', async (coding, pack) => {
    expect(await read(pack(large), coding, { maxBytes: 100_001 })).toEqual(whole(large.subarray(0, 100_001), true));
    expect(await read(pack(small), coding, { maxBytes: small.length })).toEqual(whole(small));
  });

  test.each(COMPRESSED)('%s: stray bytes after the data', async (coding, pack) => {
    for (const plain of [small, large]) {
      for (const stray of ['\n', '\0', '<!-- served from cache -->']) {
        expect(await read(cat(pack(plain), stray), coding)).toEqual(whole(plain));
      }
    }
    for (const stray of ['\n', 'sent later']) {
      expect(await read(inPieces(cat(pack(small), stray), [500, -stray.length]), coding)).toEqual(whole(small));
    }
  });

  test.each(['gzip', 'deflate', 'br', 'zstd', 'UTF-8', 'rot13'])('a plain body labelled %s', async (coding) => {
    for (const plain of [small, cat('<p>hi'), cat('User-agent: *\n'), cat('{"a":1}'), cat('%PDF-1.4\n\0\x01')]) {
      expect(await read(plain, coding)).toEqual(whole(plain));
    }
  });

  test.each(COMPRESSED)('%s: data that stops short is undecodable', async (coding, pack) => {
    expect(await read(pack(small).subarray(0, 2000), coding)).toMatchObject({ error: 'undecodable' });
  });

  test.each(PACKERS)('%s: a lost connection is not a decoding fault', async (coding, pack) => {
    const cut = (response) => response.write(pack(small).subarray(0, 2000), () => response.destroy());
    expect(await read(cut, coding)).toMatchObject({ error: 'source' });
  });

  test('gzip framing: members, a file name, a missing trailer, a wrong checksum', async () => {
    const packed = zlib.gzipSync(small);
    expect(await read(cat(packed, zlib.gzipSync(large)), 'gzip')).toEqual(whole(cat(small, large)));
    const named = cat([0x1f, 0x8b, 8, 12, 0, 0, 0, 0, 0, 3, 2, 0, 7, 0], 'index.html\0', packed.subarray(10), '\n');
    expect(await read(inPieces(named, [11, 18]), 'gzip')).toEqual(whole(small));
    expect(await read(packed.subarray(0, -8), 'gzip')).toEqual(whole(small));
    packed[packed.length - 6] ^= 1;
    expect(await read(packed, 'gzip')).toMatchObject({ error: 'undecodable' });
  });

  test('zstd frames follow each other', async () => {
    const frame = zlib.zstdCompressSync(small);
    for (const body of [cat(frame, frame), inPieces(cat(frame, frame), [frame.length])]) {
      expect(await read(body, 'zstd')).toEqual(whole(cat(small, small)));
    }
  });

  test('noise, unknown codings, too many codings and endless padding are undecodable', async () => {
    const noise = Buffer.alloc(600, Buffer.from([0xff, 0x01, 0xfe]));
    for (const coding of ['gzip', 'deflate', 'br', 'zstd', 'compress', 'gzip,'.repeat(6)]) {
      expect(await read(noise, coding), coding).toMatchObject({ error: 'undecodable' });
    }
    const emptyBlocks = Buffer.alloc(5_000_000, Buffer.from([0, 0, 0, 0xff, 0xff]));
    const padded = zlib.gzipSync(cat(zlib.gzipSync('').subarray(0, 10), emptyBlocks));
    expect((await read(padded, 'gzip, gzip')).message).toMatch(/padding/);
  });

  test('a 20 GB bomb is cut, and a response without end is hung up on', async () => {
    const member = zlib.gzipSync(Buffer.alloc(10_000_000));
    const bomb = zlib.gzipSync(Buffer.alloc(member.length * 2000, member));
    let closed: Promise<unknown>;
    const endless = (response) => {
      closed = once(response, 'close');
      response.write(bomb);
    };
    expect(await read(endless, 'gzip, gzip', { maxBytes: 1000 })).toEqual(whole(Buffer.alloc(1000), true));
    await closed;
  });

  test.each(COMPRESSED)('%s: a bomb is decoded no faster than it is read', async (coding, pack) => {
    const { largest } = await read(pack(Buffer.alloc(40_000_000, 'a')), coding, { asChunks: true });
    expect(largest).toBeLessThanOrEqual(256 * 1024);
  });

  test('gzip in thousands of parts is undecodable', async () => {
    const parts = inPieces(cat(...Array(2100).fill(zlib.gzipSync('a')), '\n'), [5]);
    expect(await read(parts, 'gzip')).toMatchObject({ message: expect.stringContaining('2000 parts') });
  });

  test.each([
    ['gb2312', '\xD6\xD0\xCE\xC4\xE9\x46', '中文镕', '%D6%D0%CE%C4%E9F'],
    ['shift_jis', '\x93\xFA\x96\x7B', '日本', '%93%FA%96{'],
    ['big5', '\xA4\xA4\xA4\xE5', '中文', '%A4%A4%A4%E5'],
    ['latin1', '\x80\xE9', '€é', '%80%E9'],
    ['iso-8859-16', '\xAA', 'Ș', '%AA'],
    ['utf-8', '\xC3\xA9', 'é', '%C3%A9'],
  ])('a page in %s', async (label, raw, title, query) => {
    const html = Buffer.from(
      `<meta charset=${label}><title>${raw}</title><p>Hi <a href="/?q=${raw}">you</a>`,
      'latin1',
    );
    const links = [`http://site.test/?q=${query}`];
    expect(await read(html, null, { asPage: true })).toMatchObject({ title, links, blocks: ['Hi you'] });
  });
});

test('no stream is an empty body', async () => {
  expect(await readBody(null, 'gzip', 10)).toEqual({ bytes: new Uint8Array(0), truncated: false });
});

test('a body that trickles in is whole', async () => {
  const trickle = ReadableStream.from(Array.from(small, (byte) => Uint8Array.of(byte)));
  expect(sha1((await readBody(trickle, null, 1e6)).bytes)).toBe(sha1(small));
});

test('onChunk hears of every kept byte, and reading waits for it', async () => {
  let [pulls, heard] = [0, 0];
  const pull = (controller) => controller.enqueue(new Uint8Array(100).fill(++pulls));
  await readBody(new ReadableStream({ pull }, { highWaterMark: 0 }), null, 250, async (count) => {
    await sleep(1);
    heard += count;
    expect(pulls).toBe(Math.ceil(heard / 100));
  });
  expect(heard).toBe(250);
});

test('leaving the loop cancels the source, and its errors pass through unchanged', async () => {
  const start = (controller) => controller.enqueue(zlib.gzipSync(large).subarray(0, 50_000));
  const cancelled = Promise.withResolvers();
  for await (const _ of decodedChunks(new ReadableStream({ start, cancel: cancelled.resolve }), 'gzip')) break;
  await cancelled.promise;
  const failure = new Error('aborted');
  const failing = new ReadableStream({ start, pull: (controller) => controller.error(failure) });
  await expect(readBody(failing, 'gzip', 1e7)).rejects.toBe(failure);
});
