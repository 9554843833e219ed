import { expect } from 'vitest';
import { finished, pathOf } from '../crawl/checks.ts';
import type { FakeEngine } from '../destination/fake-engine.ts';
import { settled } from '../destination/steps.ts';
import type { App } from '../support/runtime.ts';

const pathsOf = (pages: { url: string }[]) => pages.map(({ url }) => pathOf(url)).sort();

export const feedOf = async (app: App, id: string) =>
  (await Array.fromAsync(app.client.changes(id, { indexable: true }))).map(({ type, url }) => `${type} ${pathOf(url)}`);

/** The indexable paths, once the listing, the feed, the export, the search and any destination are seen to agree on them. */
export async function indexed(app: App, id: string, engine?: FakeEngine): Promise<string[]> {
  const { pages } = await finished(app, id);
  expect(new Set(pathsOf(pages)).size).toBe(pages.length);
  const paths = pathsOf(pages.filter(({ indexable }) => indexable));
  const replayed = new Set<string>();
  for (const [type, path] of (await feedOf(app, id)).map((event) => event.split(' '))) {
    expect(replayed.has(path), `${type} ${path}`).toBe(type !== 'added');
    if (type === 'removed') replayed.delete(path);
    else replayed.add(path);
  }
  expect([...replayed].sort()).toEqual(paths);
  expect(pathsOf(await Array.fromAsync(app.client.pages(id, { indexable: true })))).toEqual(paths);
  expect(pathsOf(await Array.fromAsync(app.client.pagesWith(id, 'text', { indexable: true })))).toEqual(paths);
  expect(pathsOf(await app.client.search(id, 'about', { limit: 50 }))).toEqual(paths);
  if (engine) {
    await settled(app, id);
    expect(pathsOf([...engine.documents.values()])).toEqual(paths);
  }
  return paths;
}
