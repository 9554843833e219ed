// Run by wrangler.toml's build command, and by an install. The local runtime writes no file: it bundles the dashboard in memory.
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { bundleDashboard } from './bundle.js';

// Outside src/, which `wrangler dev` watches.
const target = join(import.meta.dirname, '../../generated/dashboard.js');
const draft = `${target}.${process.pid}`;

await mkdir(dirname(target), { recursive: true });
await writeFile(draft, await bundleDashboard());
await rename(draft, target);
