import { expect, test } from 'vitest';
import { readDocument } from '../../src/core/documents/read-document.ts';
import { lines, link, pdf, text } from './make-pdf.ts';

const htmlOf = async (...file: Parameters<typeof pdf>) =>
  (await readDocument({ type: 'application/pdf' }, pdf(...file))).html;
const bodyOf = async (...file: Parameters<typeof pdf>) => (await htmlOf(...file)).split('<main>\n')[1].trim();
const PROSE = text('Words enough to show which size of type is the ordinary one here.', 72, 400);

test.each([
  ['Harbour fees', 'Harbour fees'],
  ['A </title> & B', 'A &lt;/title&gt; &amp; B'],
  ['Microsoft Word - fees.doc', 'Large line'],
  ['untitled', 'Large line'],
  ['fees_v2.indd', 'Large line'],
  [' ', 'Large line'],
])('the title %j gives %j', async (title, expected) => {
  const page = text('Large line', 72, 72, { size: 20 }) + PROSE;
  expect(await htmlOf([page], { info: `/Title(${title})` })).toContain(`<title>${expected}</title>`);
});

test('headings come from sizes and from the outline, and name their page', async () => {
  const sized = text('Part', 72, 72, { size: 20 }) + text('Section', 72, 120, { size: 14 }) + PROSE;
  expect(await bodyOf([PROSE, sized])).toContain('<h1 id="page=2">Part</h1>\n<h2 id="page=2">Section</h2>');
  const plain = text('We list the rates', 72, 72) + text('2.1 Rates', 72, 120) + PROSE;
  expect(await bodyOf([plain], { outline: [['Rates', 1]] })).toContain(
    '<p>We list the rates</p>\n<h1 id="page=1">2.1 Rates</h1>',
  );
});

test('lines join into paragraphs, over pages too, and only a true hyphen stays', async () => {
  const first = [
    'The harbour keeps a well-known list of the boats and main-',
    'tains it for all of those who ask for it, as is also very well-',
    'known.',
    'A second <b> paragraph begins here, and it goes on until the',
  ];
  expect(await bodyOf([lines(first, 72, 100), text('next page.', 72, 100)])).toBe(
    '<p>The harbour keeps a well-known list of the boats and maintains it for all of those who ask for it, as is also very well-known.</p>\n' +
      '<p>A second &lt;b&gt; paragraph begins here, and it goes on until the next page.</p>',
  );
});

test('lists nest, and keep their numbers', async () => {
  const page = lines(['3. Moor', '4. Pay'], 72, 100) + lines(['• Cash', '• Card'], 92, 124) + text('5. Leave', 72, 148);
  expect((await bodyOf([page])).replaceAll('\n', '')).toBe(
    '<ol start="3"><li>Moor</li><li>Pay<ul><li>Cash</li><li>Card</li></ul></li><li>Leave</li></ol>',
  );
});

test('code keeps its lines and indents', async () => {
  const style = { font: 'code' as const };
  const page = text('if (a < b)', 72, 100, style) + text('go();', 84, 112, style) + PROSE;
  expect(await bodyOf([page])).toContain('<pre>if (a &lt; b)\n  go();</pre>');
});

test('a table has its empty and its wrapped cells', async () => {
  const row = (cells: string[], y: number) => cells.map((cell, at) => text(cell, 72 + 120 * at, y)).join('');
  const page =
    row(['Boat', 'Fee', 'Note'], 100) +
    row(['Yawl', '', 'Only in'], 118) +
    row(['', '', 'summer'], 130) +
    row(['Ketch', '12', 'None'], 148);
  expect(await bodyOf([page + PROSE])).toContain(
    '<table><tr><th>Boat</th><th>Fee</th><th>Note</th></tr><tr><td>Yawl</td><td></td><td>Only in summer</td></tr>' +
      '<tr><td>Ketch</td><td>12</td><td>None</td></tr></table>',
  );
});

test.each(['by column', 'by row', 'backwards'])('two columns drawn %s are read down each', async (order) => {
  const words = Array.from({ length: 12 }, (_, at) => `line ${at + 10} of some text that fills its column well`);
  const drawn = words.map((line, at) => text(line, at < 6 ? 72 : 280, 140 + 12 * (at % 6)));
  if (order === 'backwards') drawn.reverse();
  const page = order === 'by row' ? drawn.slice(0, 6).map((line, at) => line + drawn[at + 6]) : drawn;
  const title = text('A title that spans both of the columns', 100, 100, { size: 18 });
  expect(await bodyOf([page.join('') + title])).toBe(
    `<h1 id="page=1">A title that spans both of the columns</h1>\n<p>${words.join(' ')}</p>`,
  );
});

test('a link lies on its words, one on a picture is still there, and none runs a script', async () => {
  const annotations = [
    link('https://example.com/?a=1&b="', 108, 153, 100),
    link('annex.pdf', 300, 400, 300),
    link('javascript:go', 72, 90, 100),
  ];
  expect(await bodyOf([{ content: text('See the price list, then pay.', 72, 100), annotations }])).toBe(
    '<p>See the <a href="https://example.com/?a=1&amp;b=%22">price list</a>, then pay.</p>\n\n<a href="annex.pdf"></a>',
  );
});

test('filled fields are read beside their labels, but not a password', async () => {
  const field = (y: number, more: string) => `<</Subtype/Widget/Rect[105 ${788 - y} 200 ${802 - y}]${more}>>`;
  const annotations = [field(100, '/FT/Tx/T(a)/V(Seagull)'), field(130, '/FT/Tx/T(b)/Ff 8192/V(sesame)')];
  const content = text('Vessel:', 72, 100) + text('Code:', 72, 130);
  expect(await bodyOf([{ content, annotations }])).toBe('<p>Vessel: Seagull</p>\n<p>Code:</p>');
});

test('page numbers go, and so do the repeats of a header that is a small part of the text', async () => {
  const body = lines(Array(50).fill('one two three four five six seven eight nine ten eleven twelve'), 72, 100);
  const book = (content: string) => [1, 2, 3].map((n) => text('Almanac', 72, 40) + content + text(`${n}`, 300, 760));
  const long = await bodyOf(book(body));
  expect(long.match(/Almanac|>\d</g)).toEqual(['Almanac']);
  expect((await bodyOf(book(lines(['Few', 'words', 'here'], 72, 100)))).match(/Almanac|>\d</g)).toHaveLength(3);
});

test.each([
  ['its own number', (page: number) => `Order ${70037 + 37 * page}`, 6],
  ['the next number', (page: number) => `Order ${1000 + page}`, 6],
  ['the number of the page', (page: number) => `Order 7, p${page}`, 1],
  ['the number of a chapter', (page: number) => `Order ${Math.ceil(page / 3)}`, 2],
  ['pages counted by chapter', (page: number) => `Order ${Math.ceil(page / 3)}-${((page - 1) % 3) + 1}`, 2],
])('a header with %s goes only where it repeats', async (_, header, count) => {
  const body = lines(Array(50).fill('one two three four five six seven eight nine ten eleven twelve'), 72, 100);
  const html = await bodyOf([1, 2, 3, 4, 5, 6].map((page) => text(header(page), 72, 40) + body));
  expect(html.match(/Order/g)).toHaveLength(count);
});

test('right-to-left text is in the order of speech', async () => {
  const font = 'any' as const;
  const drawn = (words: string) => [...words].reverse().join('');
  const page =
    text(drawn('שלום )עולם('), 400, 100, { font }) + text('PDF 2', 368, 100) + text(drawn('טוב'), 350, 100, { font });
  expect(await bodyOf([page + text(drawn('\ufeb3\ufefc\ufee1'), 435, 140, { font })])).toBe(
    '<p>שלום (עולם) PDF 2 טוב</p>\n<p>سلام</p>',
  );
});

test('a page on its side is read', async () => {
  const content = `0 1 -1 0 792 0 cm ${lines(['First.', 'Second.'], 72, 300)}`;
  expect(await bodyOf([{ content, more: '/Rotate 90' }])).toBe('<p>First.</p>\n<p>Second.</p>');
});

test('an accent that is drawn apart joins its letter, and text drawn twice is read once', async () => {
  const page = text('f¨', 72, 100) + text('ur', 74.9, 100) + text('Bold', 72, 140) + text('Bold', 72.3, 140);
  expect(await bodyOf([page])).toBe('<p>für</p>\n<p>Bold</p>');
});

test('the same words saved again give the same HTML', async () => {
  const saved = (info: string, objects: string[]) => htmlOf([PROSE], { info, objects });
  expect(await saved('/Producer(A)/ModDate(D:2026)', [])).toBe(await saved('/Producer(B)/ModDate(D:2027)', ['null']));
});
