// Loaded into the command line: the disk reads as full while a file named `full` is in the working folder.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { statfsSync } = fs;
fs.statfsSync = (path) => ({ ...statfsSync(path), ...(fs.existsSync('full') && { bavail: 0 }) });
syncBuiltinESMExports();
