// Names for a URL's Markdown file that are safe on Linux, macOS and Windows.
import { hash } from 'node:crypto';

const NAME_BYTES = 100;
/** Windows allows 260 characters for a whole path, which leaves some for the folder's own. */
const FOLDERS_BYTES = 70;
const HASH_CHARS = 10;
const UNSAFE = /(?:[^\p{L}\p{M}\p{N}._=,+@-]|\p{Default_Ignorable_Code_Point})+/gu;
/** Windows reads these as devices, whatever extension follows. */
const DEVICE = /^(con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?=\.|$)/i;
const PAGE_EXTENSION = /(?<=.)\.(?:x?html?|md)$/i;

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function cut(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/** Never empty, hidden, like a flag, or ending in a dot, which Windows drops. */
function safeName(text: string, bytes: number): string {
  const name = cut(text.normalize('NFC').replace(UNSAFE, '_'), bytes);
  return name.replace(/^[.-]|\.$/g, '_').replace(DEVICE, '$1_') || '_';
}

/** Only files end in `.md`, so no folder takes a file's name. */
const folderName = (text: string): string => safeName(text, FOLDERS_BYTES).replace(/\.(md)$/i, '_$1');

/** Paths that fold alike are one file to a file system that ignores case or Unicode forms. */
export const fold = (path: string): string => path.normalize('NFKD').toLowerCase().toUpperCase().normalize('NFKD');

/**
 * Relative paths with `/`, to take the first that is free: the plain one, one with a hash of the URL,
 * and one outside any folder, for when something else stands where a folder should be.
 */
export function pathsFor(url: string): string[] {
  // A route is named as if it were more of the path.
  const { host, pathname, search } = new URL(url.replace(/\/?#!?\/?/, '/'));
  const segments = pathname.split('/').slice(1).map(decoded);
  const last = segments.pop()?.replace(PAGE_EXTENSION, '') || 'index';
  const site = folderName(host);
  let folder = site;
  // Folders too deep for the path join the file's name.
  while (segments[0] !== undefined && Buffer.byteLength(`${folder}/${folderName(segments[0])}`) <= FOLDERS_BYTES)
    folder += `/${folderName(segments.shift() as string)}`;
  const name = safeName([...segments, last].join('_') + decoded(search), NAME_BYTES);
  const marked = `${name}-${hash('sha256', url).slice(0, HASH_CHARS)}.md`;
  return [`${folder}/${name}.md`, `${folder}/${marked}`, safeName(`${site}_${marked}`, 255)];
}
