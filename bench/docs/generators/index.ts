import type { Generator } from '../site.ts';
import { asciidoctor } from './asciidoctor.ts';
import { docusaurus } from './docusaurus.ts';
import { mdbook } from './mdbook.ts';
import { mkdocsMaterial } from './mkdocs.ts';
import { pandoc } from './pandoc.ts';
import { furo, sphinx } from './sphinx.ts';
import { starlight } from './starlight.ts';
import { vitepress } from './vitepress.ts';

export const GENERATORS: Generator[] = [
  mkdocsMaterial,
  sphinx,
  docusaurus,
  vitepress,
  starlight,
  mdbook,
  furo,
  pandoc,
  asciidoctor,
];
