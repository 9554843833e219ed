import { join } from 'node:path';
import { debianPackage } from '../debian.ts';

/** The folder of the manual's HTML. */
export const pythonManual = async (): Promise<string> =>
  join(await debianPackage('python3.11-doc'), 'usr/share/doc/python3.11/html');
