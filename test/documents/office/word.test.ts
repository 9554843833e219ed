import { expect, test } from 'vitest';
import { docx, markdownOf, paragraph as p, RELATED, read, run, wordParts, zip } from './files.ts';

const styled = (id) => `<w:pStyle w:val="${id}"/>`;
const style = (id, name, more = '') => `<w:style w:styleId="${id}"><w:name w:val="${name}"/>${more}</w:style>`;
const listed = (id, level = 0) => `<w:numPr><w:ilvl w:val="${level}"/><w:numId w:val="${id}"/></w:numPr>`;
const level = (index, format, pattern = '') =>
  `<w:lvl w:ilvl="${index}"><w:numFmt w:val="${format}"/><w:lvlText w:val="${pattern}"/></w:lvl>`;
const cell = (inner, format = '') =>
  `<w:tc><w:tcPr>${format}</w:tcPr>${inner.startsWith('<') ? inner : p(inner)}</w:tc>`;
const table = (...rows) => `<w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join('')}</w:tbl>`;
const mark = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
const field = (words, result) =>
  `${mark('begin')}${words.map((word) => `<w:r><w:instrText>${word}</w:instrText></w:r>`).join('')}${mark('separate')}${run(result)}${mark('end')}`;

test('headings are told by the names of styles, by what those are based on, and by outline levels', async () => {
  const styles = [
    style('Titel', 'Title'),
    style('berschrift2', 'heading 2'),
    style('Own', 'House', '<w:basedOn w:val="berschrift2"/>'),
    style('Plain', 'Plain', '<w:basedOn w:val="Own"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr>'),
    style('Loop', 'Loop', '<w:basedOn w:val="Loop"/>'),
    style('Verzeichnis1', 'toc 1'),
  ].join('');
  const body = ['berschrift2', 'Titel', 'Verzeichnis1', 'Own', 'Plain', 'Loop'].map((id) => p(id, styled(id))).join('');
  expect(await read(docx(body + p('Deep', '<w:outlineLvl w:val="8"/>'), { styles }))).toMatchObject({
    title: 'Titel',
    markdown: '## berschrift2\n\n# Titel\n\n## Own\n\nPlain\n\nLoop\n\n###### Deep',
  });
  expect((await read(docx(body, { styles, title: 'R &amp; D' }))).title).toBe('R &amp; D');
  expect((await read(docx(p('First', styled('Heading1'))))).title).toBe('First');
});

test('lists nest, count on and restart, and headings have their numbers', async () => {
  const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'decimal')}${level(1, 'bullet')}</w:abstractNum>
    <w:abstractNum w:abstractNumId="1">${level(0, 'upperRoman')}${level(1, 'lowerLetter', '%1.%2')}</w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num>
    <w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>`;
  const body = [
    p('Steps', styled('Heading2') + listed(3, 1)),
    p('a', listed(1)),
    p('b', listed(1, 1)),
    p('c', listed(1)),
  ];
  body.push(p('Pause', listed(0)), p('d', listed(1)), p('Anew'), p('e', listed(2)));
  expect(await markdownOf(docx(body.join(''), { numbering }))).toBe(
    '## I.a Steps\n\n1. a\n   - b\n2. c\n\nPause\n\n3. d\n\nAnew\n\n1. e',
  );
});

test('merged cells keep the columns in line, and a frame around the page is no table', async () => {
  const grid = table(
    cell('Place', '<w:gridSpan w:val="2"/>') + cell('Fee'),
    cell('North', '<w:vMerge w:val="restart"/>') + cell(p('Oslo') + p('Bergen')) + cell('1|2'),
    cell('', '<w:vMerge/>') + cell('Umeå') + cell('3'),
    `<w:trPr><w:del/></w:trPr>${cell('Gone')}`,
  );
  expect(await markdownOf(docx(table(cell(p('Fees', styled('Heading1')) + grid))))).toBe(
    '# Fees\n\n| Place |  | Fee |\n| --- | --- | --- |\n| North | Oslo Bergen | 1\\|2 |\n|  | Umeå | 3 |',
  );
});

test('links come from relationships and fields, and only those that lead somewhere are kept', async () => {
  const link = (id) => p(`<w:hyperlink r:id="${id}" w:anchor="top">${run(id)}</w:hyperlink>`);
  const body = [
    link('web'),
    link('disk'),
    link('script'),
    p(field(['HYPER', 'LINK \\o "tip" "b.pdf" \\l "x"'], 'field')),
  ];
  body.push(p(`<w:fldSimple w:instr='HYPERLINK "/c"'>${run('simple')}</w:fldSimple>`), p(field(['SAVEDATE'], 'Today')));
  const links = { web: 'https://a.test/?q=&quot;', disk: 'file:///C:/a.doc', script: 'javascript:go()' };
  expect(await markdownOf(docx(body.join(''), { links }))).toBe(
    '[web](https://a.test/?q=%22#top)\n\ndisk\n\nscript\n\n[field](https://site.test/files/b.pdf#x)\n\n[simple](https://site.test/c)',
  );
});

test('notes are numbered as they are met', async () => {
  const body = p(`${run('Claim')}<w:r><w:endnoteReference w:id="2"/><w:footnoteReference w:id="2"/></w:r>`);
  const footnotes = `<w:footnote w:id="1">${p('Unused')}</w:footnote><w:footnote w:id="2">${p('Foot')}</w:footnote>`;
  expect(await markdownOf(docx(body, { footnotes, endnotes: `<w:endnote w:id="2">${p('End')}</w:endnote>` }))).toBe(
    'Claim\\[1\\]\\[2\\]\n\n***\n\n\\[1\\] End\n\n\\[2\\] Foot',
  );
});

test('it reads as it shows with all changes accepted', async () => {
  const box = `<w:txbxContent>${p('Boxed')}</w:txbxContent>`;
  const control = (inner, format = '') =>
    `<w:sdt><w:sdtPr>${format}</w:sdtPr><w:sdtContent>${inner}</w:sdtContent></w:sdt>`;
  const body = [
    p(
      `<w:ins>${run('New ')}</w:ins><w:del>${run('old')}</w:del><w:moveFrom>${run('moved')}</w:moveFrom>`,
      '<w:rPr><w:del/></w:rPr>',
    ),
    p(
      run('joined') +
        run('secret', '<w:vanish/>') +
        run('.', '<w:b w:val="0"/><w:rPrChange><w:rPr><w:i/></w:rPr></w:rPrChange>'),
    ),
    p(
      `<w:r><mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent></w:r>`,
    ),
    control(p(control(run('Filled')))) + control(p('Click here'), '<w:showingPlcHdr/>'),
    p('<w:r><w:drawing><wp:docPr descr="A red ferry"/><wp:posOffset>123</wp:posOffset></w:drawing></w:r>'),
    p(run('&lt;b&gt; ') + run('bold', '<w:b/>') + run(' ') + run('ls', '<w:rFonts w:ascii="Consolas"/>')),
    p(`<m:oMath><m:f><m:num>${run('a+b')}</m:num><m:den>${run('2')}</m:den></m:f></m:oMath>`),
  ];
  expect(await markdownOf(docx(body.join('')))).toBe(
    'New joined.\n\nBoxed\n\nFilled\n\nA red ferry\n\n\\<b> **bold** `ls`\n\n(a+b)/2',
  );
});

test('the same words give the same page, however they are saved', async () => {
  const partsOf = (runs) => wordParts(p(`<w:hyperlink r:id="a">${runs}</w:hyperlink>`), { links: { a: '/x' } });
  const parts = partsOf(run('Größe 上海', '<w:b/>'));
  const each = (change) => Object.fromEntries(Object.entries(parts).map(([name, xml]) => change(name, xml)));
  const { html } = await read(zip(parts));
  expect(html).toContain('<a href="/x"><b>Größe 上海</b></a>');
  for (const other of [
    partsOf(`${run('Grö', '<w:b/>')}<w:proofErr/>${run('&#223;e 上海', '<w:b w:val="true"/><w:i w:val="0"/>')}`),
    each((name, xml) => [name, xml.replace(/\b([wr])(?=:|=")/g, 'ns$1')]),
    each((name, xml) => [name, xml.replaceAll(RELATED, 'http://purl.oclc.org/ooxml/officeDocument/relationships')]),
    each((name, xml) => [name, Buffer.from(`\uFEFF${xml}`, 'utf16le')]),
    each((name, xml) => [name, Buffer.from(xml, 'utf16le').swap16()]),
    each((name, xml) => [name.toUpperCase().replaceAll('/', '\\'), `\uFEFF${xml}`]),
    each((name, xml) => [
      name,
      xml.replace(/openxmlformats-officedocument.*main/, 'ms-word.template.macroEnabledTemplate.main'),
    ]),
  ])
    expect((await read(zip(other))).html).toBe(html);
  expect((await read(zip(parts, 0))).html).toBe(html);
});

const symbol = (font, char) => `<w:r><w:sym w:font="${font}" w:char="${char}"/></w:r>`;
const inFont = (font, text) => run(text, `<w:rFonts w:ascii="${font}"/>`);
const form = (data, result = '') =>
  `<w:r><w:fldChar w:fldCharType="begin"><w:ffData>${data}</w:ffData></w:fldChar></w:r>${result}${mark('end')}`;
const choice = (state) => `<w:ddList>${state}<w:listEntry w:val="Draft"/><w:listEntry w:val="Approved"/></w:ddList>`;

test.each([
  ['an inserted letter', symbol('Symbol', 'F06D'), 'μ'],
  ['inserted signs', symbol('Symbol', 'F0B1') + symbol('Symbol', '002D'), '±−'],
  ['ticks', symbol('Wingdings', 'F0FC') + symbol('Wingdings 2', 'F052'), '✓☑'],
  ['text in a symbol font', inFont('Symbol', '\uF0B3 m'), '≥ μ'],
  ['text in a font that only has such a name', inFont('Segoe UI Symbol', 'm'), 'm'],
  ['a symbol field', field(['SYMBOL 177 \\f "Symbol" \\s 10'], ''), '±'],
  ['unknown symbols', symbol('House', 'F041') + symbol('Webdings', 'F041') + run('\uF041'), '\uFFFD'.repeat(3)],
  ['a drop-down', form(choice('<w:result w:val="1"/>')), 'Approved'],
  ['a drop-down with a saved result', form(choice(''), mark('separate') + run('Draft')), 'Draft'],
  ['a drop-down at its default', form(choice('<w:result w:val="7"/><w:default w:val="1"/>')), 'Approved'],
  ['check boxes', form('<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>') + form('<w:checkBox/>'), '☒☐'],
  ['a text field', form('<w:textInput/>', mark('separate') + run('x')), 'x'],
])('between two figures, %s is read', async (_, inner, shown) => {
  expect(await markdownOf(docx(p(run('20') + inner + run('2'))))).toBe(`20${shown}2`);
});
