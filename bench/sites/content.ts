import { folderContent } from './folder.ts';
import { generatedContent } from './generated.ts';
import { scriptedContent } from './scripted.ts';
import type { Addresses, Content, SiteSpec } from './spec.ts';

export function contentOf(spec: SiteSpec, { origins, outside }: Addresses): Content {
  if (spec.kind === 'scripted') return scriptedContent(spec.pagesPerHost);
  return spec.kind === 'folder' ? folderContent(spec.folder, outside) : generatedContent(origins, spec.pagesPerHost);
}
