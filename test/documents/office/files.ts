// Small Office files, from the XML of their bodies.
import { zipSync } from 'fflate';
import { typeByBytes } from '../../../src/core/documents/kinds.ts';
import { readDocument } from '../../../src/core/documents/read-document.ts';
import { mainContent } from '../../../src/core/extract/main-content.ts';

const SCHEMAS = 'http://schemas.openxmlformats.org';
export const RELATED = `${SCHEMAS}/officeDocument/2006/relationships`;
const PREFIXES = `xmlns:w="${SCHEMAS}/wordprocessingml/2006/main" xmlns:p="${SCHEMAS}/presentationml/2006/main"
  xmlns:a="${SCHEMAS}/drawingml/2006/main" xmlns:r="${RELATED}"`;

export const root = (name, inner, attributes = '') =>
  `<?xml version="1.0"?><${name} ${PREFIXES} ${attributes}>${inner}</${name}>`;

/** Each is `[type, target]`, by its id. */
export const related = (all) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${Object.entries(all)
    .map(([id, [type, target]]) => {
      const mode = type === 'hyperlink' ? 'TargetMode="External"' : '';
      return `<Relationship Id="${id}" Type="${RELATED}/${type}" Target="${target}" ${mode}/>`;
    })
    .join('')}</Relationships>`;

export const zip = (parts, level = 1) =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, Buffer.from(part)])), { level }),
  );

const frame = (type, main, title = '') => ({
  '[Content_Types].xml': `<Types><Override PartName="/${main}" ContentType="application/vnd.openxmlformats-officedocument.${type}.main+xml"/></Types>`,
  '_rels/.rels': related({ a: ['officeDocument', main], b: ['core-properties', 'about.xml'] }),
  'about.xml': root('coreProperties', `<dc:title>${title}</dc:title>`),
});

export const run = (text, format = '') => `<w:r><w:rPr>${format}</w:rPr><w:t>${text}</w:t></w:r>`;
export const paragraph = (inner, format = '') =>
  `<w:p><w:pPr>${format}</w:pPr>${inner.startsWith('<') ? inner : run(inner)}</w:p>`;

export function wordParts(body, { title, links = {}, ...parts } = {}) {
  const names = Object.keys(parts);
  return {
    ...frame('wordprocessingml.document', 'word/main.xml', title),
    'word/main.xml': root('w:document', `<w:body>${body}</w:body>`),
    'word/_rels/main.xml.rels': related({
      ...Object.fromEntries(names.map((name) => [name, [name, `../more/${name}.xml`]])),
      ...Object.fromEntries(Object.entries(links).map(([id, url]) => [id, ['hyperlink', url]])),
    }),
    ...Object.fromEntries(names.map((name) => [`more/${name}.xml`, root(`w:${name}`, parts[name])])),
  };
}
export const docx = (body, parts) => zip(wordParts(body, parts));

/** The parts are numbered against the order of the slides. */
export function pptx(slides, parts = {}) {
  const ids = slides.map((_, at) => slides.length - at);
  return zip({
    ...frame('presentationml.slideshow', 'ppt/show.xml', 'PowerPoint Presentation'),
    'ppt/show.xml': root('p:presentation', ids.map((id) => `<p:sldId r:id="s${id}" id="${id}"/>`).join('')),
    'ppt/_rels/show.xml.rels': related(Object.fromEntries(ids.map((id) => [`s${id}`, ['slide', `/ppt/${id}.xml`]]))),
    ...Object.fromEntries(
      slides.flatMap(({ shapes, attributes, links = {} }, at) => [
        [`ppt/${ids[at]}.xml`, root('p:sld', `<p:cSld><p:spTree>${shapes}</p:spTree></p:cSld>`, attributes)],
        [`ppt/_rels/${ids[at]}.xml.rels`, related(links)],
      ]),
    ),
    ...parts,
  });
}

export function xlsx(sheets, { strings = '', styles = '', properties = '' } = {}) {
  const list = sheets.map(
    ({ name = 'Sheet', state = 'visible' }, at) => `<sheet name="${name}" state="${state}" r:id="s${at}"/>`,
  );
  return zip({
    ...frame('spreadsheetml.sheet', 'xl/book.xml'),
    'xl/book.xml': root('workbook', `<workbookPr ${properties}/><sheets>${list.join('')}</sheets>`),
    'xl/_rels/book.xml.rels': related({
      ...Object.fromEntries(sheets.map((_, at) => [`s${at}`, ['worksheet', `${at}.xml`]])),
      a: ['sharedStrings', 'words.xml'],
      b: ['styles', 'looks.xml'],
    }),
    'xl/words.xml': root('sst', strings),
    'xl/looks.xml': root('styleSheet', styles),
    ...Object.fromEntries(
      sheets.flatMap(({ rows, after = '', links = {} }, at) => [
        [`xl/${at}.xml`, root('worksheet', `<sheetData>${rows}</sheetData>${after}`)],
        [`xl/_rels/${at}.xml.rels`, related(links)],
      ]),
    ),
  });
}

/** As a crawl reads it, with the Markdown that its user gets. */
export async function read(bytes, name = 'download', declared = 'application/octet-stream') {
  const reading = await readDocument({ type: typeByBytes(declared, bytes, () => name), typeHeader: declared }, bytes);
  if (!('html' in reading)) return reading;
  const page = { url: 'https://site.test/files/a', body: Buffer.from(reading.html), type: 'text/html', isWhole: true };
  const markdown = mainContent({ ...page, typeHeader: 'text/html; charset=utf-8' }, 'markdown');
  return { ...reading, markdown, title: /<title>(.*?)<\/title>/.exec(reading.html)?.[1] };
}
export const markdownOf = async (bytes) => (await read(bytes)).markdown;
