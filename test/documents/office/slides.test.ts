import { expect, test } from 'vitest';
import { markdownOf, pptx, read, related, root } from './files.ts';

const line = (text, format = '', look = '') =>
  `<a:p>${format}<a:r><a:rPr>${look}</a:rPr><a:t>${text}</a:t></a:r></a:p>`;
const shape = (lines, placeholder = '') =>
  `<p:sp><p:nvSpPr><p:nvPr>${placeholder && `<p:ph ${placeholder}/>`}</p:nvPr></p:nvSpPr><p:txBody>${lines}</p:txBody></p:sp>`;
const title = (text) => shape(line(text), 'type="title"');

test('slides come in their order, each under its title, with notes and without furniture', async () => {
  const furniture =
    shape(line('7'), 'type="sldNum"') + shape('<a:p><a:fld type="datetime1"><a:t>Today</a:t></a:fld></a:p>');
  const bullets =
    line('One') + line('Sub', '<a:pPr lvl="1"><a:buAutoNum/></a:pPr>') + line('Prose', '<a:pPr><a:buNone/></a:pPr>');
  const slides = [
    { shapes: shape(bullets, 'idx="1"') + title('Plan') + furniture, links: { n: ['notesSlide', 'notes.xml'] } },
    { shapes: title('Hidden'), attributes: 'show="0"' },
    { shapes: title('End') + shape(line('Caption'), 'idx="1"'), links: { l: ['slideLayout', 'layout.xml'] } },
  ];
  const parts = {
    'ppt/notes.xml': root('p:notes', `<p:spTree>${shape(line('Smile'), 'type="body"')}${furniture}</p:spTree>`),
    'ppt/layout.xml': root(
      'p:sldLayout',
      shape('<a:lstStyle><a:lvl1pPr><a:buNone/></a:lvl1pPr></a:lstStyle>', 'idx="1"'),
    ),
    'ppt/_rels/layout.xml.rels': related({}),
  };
  expect(await read(pptx(slides, parts))).toMatchObject({
    title: 'Plan',
    markdown: '# Plan\n\n- One\n  1. Sub\n\nProse\n\n> Smile\n\n## End\n\nCaption',
  });
});

test('groups, links, tables, pictures and SmartArt are read', async () => {
  const cell = (text, attributes = '') => `<a:tc ${attributes}><a:txBody>${line(text)}</a:txBody></a:tc>`;
  const shapes = `<p:grpSp><p:grpSp>${shape(line('Site', '', '<a:hlinkClick r:id="w"/>'))}</p:grpSp></p:grpSp>
    <p:graphicFrame><a:tbl><a:tr>${cell('A')}${cell('covered', 'hMerge="1"')}</a:tr><a:tr>${cell('1')}${cell('2')}</a:tr></a:tbl></p:graphicFrame>
    <p:pic><p:nvPicPr><p:cNvPr descr="A pier"/></p:nvPicPr></p:pic><p:pic><p:nvPicPr><p:cNvPr descr="image1.png"/></p:nvPicPr></p:pic>
    <p:graphicFrame><dgm:relIds r:dm="d"/></p:graphicFrame>`;
  const links = { w: ['hyperlink', 'https://a.test/'], d: ['diagramData', 'the%20data.xml'] };
  const parts = { 'ppt/the data.xml': root('dataModel', `<pt><t>${line('Step')}</t></pt>`) };
  expect(await markdownOf(pptx([{ shapes, links }], parts))).toBe(
    '[Site](https://a.test/)\n\n| A |  |\n| --- | --- |\n| 1 | 2 |\n\nA pier\n\n- Step',
  );
});

test('slides past the limit are left out', async () => {
  const show = root('p:presentation', '<p:sldId r:id="s1"/>'.repeat(2001));
  const { markdown, cut } = await read(pptx([{ shapes: title('Again') }], { 'ppt/show.xml': show }));
  expect(cut).toContain('over 2000 slides');
  expect(markdown.match(/Again/g)).toHaveLength(2000);
});

test('the symbol font of a run is for its private characters alone', async () => {
  const lines =
    line('50 \uF06Dg max', '', '<a:sym typeface="Symbol"/>') + line('W', '', '<a:latin typeface="Symbol"/>');
  expect(await markdownOf(pptx([{ shapes: shape(lines) }]))).toContain('50 μg max\n\nΩ');
});
