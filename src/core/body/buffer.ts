import { Buffer } from 'node:buffer';

/** The same bytes with Buffer's methods. `Buffer.from(bytes)` would copy them. */
export const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
