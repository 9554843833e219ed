import { expect, test } from 'vitest';
import { markdownOf, read, xlsx } from './files.ts';

const text = (words, place) => `<c ${place ? `r="${place}"` : ''} t="inlineStr"><is><t>${words}</t></is></c>`;

test.each([
  ['5.0999999999999996', 0, '5.1'],
  ['4006381333931', 0, '4006381333931'],
  ['0.125', 10, '12.50%'],
  ['45000', 14, '2023-03-15'],
  ['46096', 56, '2026-03-15'],
  ['46096', 34, '2026-03-15'],
  ['46096.75', 55, '2026-03-15 18:00'],
  ['0.75', 53, '18:00:00'],
  ['0.75', 55, '18:00', 'date1904="1"'],
  ['2026-03-15', 35, '2026-03-15', '', 'd'],
  ['45000.75', 22, '2023-03-15 18:00'],
  ['45000', 'd\\.m\\.yyyy', '15.3.2023'],
  ['45000', 'm/d/yyyy', '2023-03-15'],
  ['1234.5', '#,##0.00 &quot;days&quot;', '1,234.50 days'],
  ['42', '00000', '00042'],
  ['42', '[[[', '42'],
  ['43538', 14, '2023-03-15', 'date1904="true"'],
  ['1.5', 46, '36:00:00', 'date1904="1"'],
  ['2023-03-15T18:00:00', 22, '2023-03-15 18:00', '', 'd'],
  ['1', 0, 'TRUE', '', 'b'],
  ['#DIV/0!', 0, '\\#DIV/0!', '', 'e'],
])('%s in the format %s shows as %s', async (value, format, shown, properties = '', type = 'n') => {
  const own = typeof format === 'string' ? `<numFmt numFmtId="164" formatCode="${format}"/>` : '';
  const styles = `<numFmts>${own}</numFmts><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf/><xf numFmtId="${own ? 164 : format}"/></cellXfs>`;
  const rows = `<row><c s="1" t="${type}"><f>A2</f><v>${value}</v></c></row>`;
  expect(await markdownOf(xlsx([{ rows }], { styles, properties }))).toBe(`# Sheet\n\n${shown}`);
});

test('sheets that are shown become tables of the rows and columns that hold something', async () => {
  const rows = `<row>${text('Stock list')}</row><row r="3"><c r="B3" t="s"><v>1</v></c>${text('Note')}</row>
    <row r="1048576">${text('a_x000A_b', 'C1048576')}<c r="XFD1048576" t="str"><f>HYPERLINK("/far","far")</f><v>far</v></c></row>`;
  const sheets = [
    {
      name: 'R&amp;D',
      rows,
      after: '<hyperlink ref="C3:C4" r:id="w"/>',
      links: { w: ['hyperlink', 'https://a.test/'] },
    },
    { name: 'Secret', state: 'veryHidden', rows },
    { name: 'Empty', rows: '<row><c s="1"/></row>' },
  ];
  const strings = '<si><t>Unused</t></si><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si>';
  expect(await read(xlsx(sheets, { strings }))).toMatchObject({
    title: undefined,
    markdown: expect.stringContaining(
      'D\n\nStock list\n\n| 東京 | [Note](https://a.test/) |  |\n| --- | --- | --- |\n|  | a b | [far](https://site.test/far) |',
    ),
  });
  expect(await markdownOf(xlsx(sheets, { strings }))).not.toMatch(/Secret|Empty|Unused/);
});

test('a long sheet is cut, and leaves room for the next', async () => {
  const rows = `<row>${'<c><v>1</v></c>'.repeat(9)}</row>`.repeat(10_000);
  const { markdown, cut } = await read(
    xlsx([
      { name: 'Data', rows },
      { name: 'Sum', rows: `<row>${text('Total')}</row>` },
    ]),
  );
  expect(cut).toContain('"Data" is left out from row 8901');
  expect(markdown.endsWith('| 1 |\n\n# Sum\n\nTotal')).toBe(true);
});
