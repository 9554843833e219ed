import type { UrlRecord } from './url-records.ts';

/** All that stays of an erased page. One that its host has in hand is closed when the answer comes. */
export function asErased(row: UrlRecord): UrlRecord {
  const { url, referrer, review, print } = row.page;
  const page = { url, referrer, review, print, isErased: true as const, detail: 'It was erased.' };
  const bare = { ...row, chores: 0, dueAt: null, page };
  return row.lease === null ? { ...bare, state: 'skipped', reason: 'erased' } : bare;
}
