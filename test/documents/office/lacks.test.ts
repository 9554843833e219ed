import { expect, test } from 'vitest';
import { docx, paragraph, read, xlsx } from './files.ts';

test('text that Word would import is said to be missing', async () => {
  const chunk = '<w:altChunk r:id="page"/>';
  const why = expect.stringContaining('Save it in Word');
  expect(await read(docx(chunk))).toEqual({ noText: 'unsupported-type', detail: why });
  for (const body of [chunk, `<w:tbl><w:tr><w:tc>${chunk}</w:tc></w:tr></w:tbl>`])
    expect(await read(docx(paragraph('Minutes') + body))).toMatchObject({ markdown: 'Minutes', cut: why });
});

test('so is the result of a formula that was never worked out, but not an empty one', async () => {
  const cutOf = async (cell) => (await read(xlsx([{ rows: `<row><c><v>1</v></c>${cell}</row>` }]))).cut;
  expect(await cutOf('<c><f>A1*2</f><v/></c>')).toContain('no saved result');
  expect(await cutOf('<c t="str"><f>""</f><v/></c>')).toBeUndefined();
});

test("a library's stock title gives way to the heading", async () => {
  const file = docx(paragraph('Review', '<w:outlineLvl w:val="0"/>'), { title: 'PptxGenJS Presentation' });
  expect((await read(file)).title).toBe('Review');
});
