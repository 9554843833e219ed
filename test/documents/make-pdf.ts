// Small PDFs, written by hand.
import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';

const FONTS = {
  plain: '<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>',
  code: '<</Type/Font/Subtype/Type1/BaseFont/Courier>>',
  // It names a character map of Adobe's, and holds none.
  japanese: cidFont('UniJIS-UCS2-H', 'Japan1'),
  chinese: cidFont('UniGB-UCS2-H', 'GB1'),
  korean: cidFont('UniKS-UCS2-H', 'Korea1'),
  upright: cidFont('UniJIS-UCS2-V', 'Japan1'),
  any: cidFont('Identity-H', 'Identity', '/ToUnicode/Identity-H', '/DW 500/W[105[300]]'),
  unmapped: cidFont('Identity-H', 'Identity'),
};
type Font = keyof typeof FONTS;

function cidFont(encoding: string, ordering: string, more = '', widths = '') {
  const descriptor = '<</Type/FontDescriptor/FontName/F/Flags 4/FontBBox[0 0 1000 1000]>>';
  const system = `<</Registry(Adobe)/Ordering(${ordering})/Supplement 2>>`;
  const glyphs = `<</Type/Font/Subtype/CIDFontType0/BaseFont/F/CIDSystemInfo${system}/FontDescriptor${descriptor}${widths}>>`;
  return `<</Type/Font/Subtype/Type0/BaseFont/F/Encoding/${encoding}${more}/DescendantFonts[${glyphs}]>>`;
}

/** `y` is from the top of the page. */
export function text(words: string, x: number, y: number, { size = 10, font = 'plain' as Font, spacing = 0 } = {}) {
  const isSimple = font === 'plain' || font === 'code';
  const bytes = isSimple ? Buffer.from(words.replace('•', '\x95'), 'latin1') : Buffer.from(words, 'utf16le').swap16();
  return `BT /${font} ${size} Tf ${spacing} Tc ${x} ${792 - y} Td <${bytes.toString('hex')}> Tj ET\n`;
}

export const lines = (all: string[], x: number, y: number, style = {}) =>
  all.map((words, at) => text(words, x, y + 12 * at, style)).join('');

export const link = (href: string, left: number, right: number, y: number) =>
  `<</Subtype/Link/Rect[${left} ${790 - y} ${right} ${802 - y}]/A<</S/URI/URI(${href})>>>>`;

export function stream(content: string | Buffer, dictionary = '') {
  const data = typeof content === 'string' ? content : content.toString('latin1');
  return `<<${dictionary}/Length ${data.length}>>\nstream\n${data}\nendstream`;
}

export const deflated = (content: string | Buffer) => stream(deflateSync(content), '/Filter/FlateDecode');

const md5 = (...parts: Uint8Array[]) => createHash('md5').update(Buffer.concat(parts)).digest();
const PADDING = Buffer.from('28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a', 'hex');

function rc4(key: Uint8Array, data: Uint8Array) {
  const state = Array.from({ length: 256 }, (_, at) => at);
  let [i, j] = [0, 0];
  const swap = () => {
    [state[i], state[j]] = [state[j], state[i]];
  };
  for (; i < 256; i++) {
    j = (j + state[i] + key[i % key.length]) & 255;
    swap();
  }
  [i, j] = [0, 0];
  return Buffer.from(data).map((byte) => {
    i = (i + 1) & 255;
    j = (j + state[i]) & 255;
    swap();
    return byte ^ state[(state[i] + state[j]) & 255];
  }) as Buffer;
}

/** The standard's oldest scheme, with copying forbidden. */
function lockWith(password: string) {
  const owner = Buffer.alloc(32, 7);
  const padded = Buffer.concat([Buffer.from(password), PADDING]).subarray(0, 32);
  const key = md5(padded, owner, Buffer.from([0xc0, 255, 255, 255]), Buffer.from('id')).subarray(0, 5);
  const hashes = `/O<${owner.toString('hex')}>/U<${rc4(key, PADDING).toString('hex')}>`;
  return {
    trailer: `/ID[(id)(id)]/Encrypt<</Filter/Standard/V 1/R 2/P -64${hashes}>>`,
    seal: (content: string, number: number) =>
      rc4(md5(key, Buffer.from([number, 0, 0, 0, 0])).subarray(0, 10), Buffer.from(content)),
  };
}

interface Page {
  content?: string;
  /** The content as a whole object. */
  object?: string;
  annotations?: string[];
  more?: string;
}
interface Extras {
  info?: string;
  outline?: [title: string, page: number][];
  password?: string;
  /** Numbered from 4, and named /X4 and so on. */
  objects?: string[];
}

export function pdf(pages: (string | Page)[], { info = '', outline = [], password, objects = [] }: Extras = {}) {
  const lock = password === undefined ? undefined : lockWith(password);
  const all = ['', '', `<<${info}>>`, ...objects];
  const add = (object: string) => `${all.push(object)} 0 R`;
  const fonts = Object.entries(FONTS).map(([name, font]) => `/${name} ${add(font)}`);
  const drawings = objects.map((_, at) => `/X${at + 4} ${at + 4} 0 R`);
  const kids = pages.map((page) => {
    const { content = '', object, annotations = [], more = '' } = typeof page === 'string' ? { content: page } : page;
    const contents = add(object ?? stream(lock ? lock.seal(content, all.length + 1) : content));
    return add(`<</Type/Page/Parent 2 0 R/Contents ${contents}/Annots[${annotations.map(add).join(' ')}]${more}>>`);
  });
  let first = '';
  for (const [title, page] of outline.toReversed())
    first = add(`<</Title(${title})/Dest[${kids[page - 1]}/Fit]${first && `/Next ${first}`}>>`);
  all[0] = `<</Type/Catalog/Pages 2 0 R${first && `/Outlines<</First ${first}>>`}>>`;
  const resources = `/Resources<</Font<<${fonts.join('')}>>/XObject<<${drawings.join('')}>>>>`;
  all[1] = `<</Type/Pages/Count ${kids.length}/Kids[${kids.join(' ')}]/MediaBox[0 0 612 792]${resources}>>`;
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${all.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of all.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${all.length + 1}/Root 1 0 R/Info 3 0 R${lock?.trailer ?? ''}>>`;
  return Buffer.from(`${file}${table}${trailer}\nstartxref\n${file.length}\n%%EOF\n`, 'latin1');
}
