// Run by wrangler.toml's build command, and by an install. The local runtime writes no file: it packs them in memory.
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { bundleCmaps } from './cmaps.js';

const target = join(import.meta.dirname, '../../../generated/cmaps.js');
const draft = `${target}.${process.pid}`;

await mkdir(dirname(target), { recursive: true });
await writeFile(draft, bundleCmaps());
await rename(draft, target);
