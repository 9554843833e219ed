import { addReading } from '../../core/crawl/history.ts';
import type { Lease } from '../../core/crawl/messages.ts';
import { hasUnsent, PROMPT_AGAIN_MS } from '../../core/crawl/outbox.ts';
import {
  type CrawlRecord,
  idOf,
  isSitemap,
  isWaiting,
  newSite,
  type SiteRecord,
  type StoredBody,
  summarize,
  type UrlId,
  type UrlRecord,
} from '../../core/crawl/records.ts';
import { UrlRules } from '../../core/crawl/rules.ts';
import { areaOf, type Root, Roots } from '../../core/url/scope.ts';
import { type ChangeEvent, saveChanges } from '../store/changes.ts';
import type { Context } from '../store/context.ts';
import type { Statement } from '../store/database.ts';
import { saveOriginals } from '../store/originals.ts';
import { type PackUse, savePackUse } from '../store/packs.ts';
import { readRoots, saveRoots } from '../store/roots.ts';
import { readSites, saveSites } from '../store/sites.ts';
import { readUrls, saveUrls } from '../store/urls.ts';
import { countRow, shapeTallyOf } from './tally.ts';

const indexEntriesOf = (row: UrlRecord): number =>
  Number(isWaiting(row)) + Number(row.chores > 0) + Number(row.dueAt !== null);

/**
 * One transaction on one crawl. D1 has no open transactions, so the stages read rows into a ledger and
 * change them there; `transact` then writes all of it in one batch, or starts again if another commit came first.
 */
export class CrawlTransaction {
  readonly context: Context;
  readonly crawl: CrawlRecord;
  readonly now: number;
  readonly roots: Roots;
  readonly sites = new Map<string, SiteRecord>();
  readonly events: ChangeEvent[] = [];
  readonly originals = new Map<string, string | null>();
  /** Written with the commit. */
  readonly statements: Statement[] = [];
  /** Sent after the commit. */
  readonly leases: Lease[] = [];
  /** Work remains that no run will prompt. */
  more = false;
  /** The webhook has something to be told. */
  notifies = false;

  readonly #rows = new Map<string, UrlRecord>();
  /** What D1 holds for each changed row; null for a new one. */
  readonly #before = new Map<string, UrlRecord | null>();
  readonly #changedSites = new Set<SiteRecord>();
  readonly #leasedBySite = new Map<string, number>();
  readonly #areas = new Set<string>();
  readonly #newRoots: Root[] = [];
  readonly #packs = new Map<string, PackUse>();
  #rules: UrlRules | undefined;

  constructor(context: Context, crawl: CrawlRecord, now: number) {
    this.context = context;
    this.crawl = crawl;
    this.now = now;
    this.roots = new Roots(crawl.options.scope);
  }

  get rules(): UrlRules {
    this.#rules ??= new UrlRules(this.crawl.options, this.crawl);
    return this.#rules;
  }

  /** Loads the roots that can bear on these URLs. */
  async loadRoots(urls: Iterable<string>): Promise<void> {
    const areas = new Set<string>();
    for (const url of urls) areas.add(areaOf(url, this.crawl.options.scope));
    const wanted = [...areas].filter((area) => !this.#areas.has(area));
    for (const area of wanted) this.#areas.add(area);
    for (const root of await readRoots(this.context.db, this.crawl.id, wanted)) this.roots.add(root);
  }

  addRoot(root: Root): boolean {
    if (!this.roots.add(root)) return false;
    this.#newRoots.push(root);
    return true;
  }

  async loadSites(names: Iterable<string>): Promise<void> {
    const wanted = [...new Set(names)].filter((name) => !this.sites.has(name));
    this.adoptSites(await readSites(this.context.db, this.crawl.id, wanted));
    this.adoptSites(wanted.map((name) => newSite(name, this.crawl.round)));
  }

  adoptSites(sites: SiteRecord[]): void {
    for (const site of sites) {
      if (this.sites.has(site.site)) continue;
      this.sites.set(site.site, site);
      this.#leasedBySite.set(site.site, summarize(site).leased);
    }
  }

  /** A loaded site, to be changed. */
  editSite(name: string): SiteRecord {
    const site = this.sites.get(name);
    if (!site) throw new Error(`The site ${name} was changed before it was loaded.`);
    if (site.round !== this.crawl.round) {
      site.round = this.crawl.round;
      for (const shape of Object.values(site.shapes)) shape.spent = 0;
    }
    this.#changedSites.add(site);
    return site;
  }

  async load(ids: UrlId[]): Promise<void> {
    await this.adopt(
      await readUrls(
        this.context.db,
        this.crawl.id,
        ids.filter(({ key }) => !this.#rows.has(key)),
      ),
    );
  }

  /** Takes in rows that a query found, with their sites, and answers them as they now stand. */
  async adopt(rows: UrlRecord[]): Promise<UrlRecord[]> {
    for (const row of rows) if (!this.#rows.has(row.key)) this.#rows.set(row.key, row);
    await this.loadSites(rows.map(({ site }) => site));
    return rows.map((row) => this.#rows.get(row.key) ?? row);
  }

  idOf(url: string): UrlId {
    return idOf(this.crawl, url);
  }

  get(key: string): UrlRecord | undefined {
    return this.#rows.get(key);
  }

  changedRows(): UrlRecord[] {
    return [...this.#before.keys()].map((key) => this.#rows.get(key) as UrlRecord);
  }

  /** Changed rows that D1 still lists as waiting. */
  staleWaitingRows(): UrlRecord[] {
    return [...this.#before.values()].filter((row) => row !== null && isWaiting(row)) as UrlRecord[];
  }

  /** Replaces a loaded row, or adds one that is known to be new. */
  put(row: UrlRecord): void {
    const { tally } = this.crawl;
    const old = this.#rows.get(row.key);
    const site = this.editSite(row.site);
    if (!this.#before.has(row.key)) this.#before.set(row.key, old ?? null);
    this.#rows.set(row.key, row);
    if (old) countRow(tally, site, old, -1);
    countRow(tally, site, row, 1);

    const wasLeased = this.#leasedBySite.get(row.site) ?? 0;
    const leased = wasLeased + Number(row.lease !== null) - Number(old !== undefined && old.lease !== null);
    this.#leasedBySite.set(row.site, leased);
    tally.activeSites += Math.sign(leased) - Math.sign(wasLeased);
    if (leased === 0) site.floor = site.nextLease;

    const [oldBody, body] = [old?.page.stored?.body, row.page.stored?.body];
    if (oldBody !== body) this.#moveBody(row, oldBody, body);
  }

  requeue(row: UrlRecord): void {
    this.put({
      ...row,
      state: 'queued',
      reason: null,
      lease: null,
      dueAt: null,
      page: { ...row.page, detail: undefined, missedRound: undefined },
    });
  }

  /** Reserves budget for a row, or refunds it. */
  charge(row: UrlRecord, pages: 1 | -1): void {
    if (isSitemap(row)) return;
    this.crawl.tally.spent += pages;
    shapeTallyOf(this.editSite(row.site), row.shape).spent += pages;
  }

  /** Announces a new pack, whose bodies rows may then point to. */
  addPack(key: string, bytes: number, site: string): void {
    this.#packUse(key, site).bytes = Math.max(1, bytes);
  }

  #packUse(key: string, site: string): PackUse {
    const use = this.#packs.get(key) ?? { bytes: 0, live: 0, site, pages: [] };
    this.#packs.set(key, use);
    return use;
  }

  #moveBody(row: UrlRecord, from: StoredBody | undefined, to: StoredBody | undefined): void {
    if (from) this.#packUse(from.pack, row.site).live -= from.length;
    if (!to) return;
    const use = this.#packUse(to.pack, row.site);
    use.live += to.length;
    use.pages.push(row.key);
  }

  /** Everything to write but the crawl's own row, whose numbers this brings up to date. */
  close(): Statement[] {
    const { id, tally, usage } = this.crawl;
    const rows = this.changedRows();
    const sites = [...this.#changedSites];
    const changes = saveChanges(id, tally.lastChange, this.now, this.events);
    tally.lastChange += this.events.length;
    if (rows.length > 0) {
      this.crawl.progressAt = this.now;
      addReading(this.crawl.history, this.now, tally.counts);
    }
    const { outbox } = this.crawl;
    if (outbox && hasUnsent(this.crawl) && outbox.promptAt <= this.now) {
      outbox.promptAt = this.now + PROMPT_AGAIN_MS;
      this.notifies = true;
      usage.messages++;
    }

    // D1 reports its count only after the commit, too late to be part of it. It counts no removed index entry.
    for (const row of rows) usage.rowsWritten += 1 + indexEntriesOf(row);
    for (const { waiting, leased } of sites.map(summarize)) usage.rowsWritten += 1 + Number(waiting + leased > 0);
    usage.rowsWritten += this.#newRoots.length + this.originals.size + this.#packs.size;
    usage.rowsWritten += changes.length + this.statements.length;
    return [
      ...saveRoots(id, this.#newRoots),
      ...saveSites(id, sites),
      ...saveUrls(id, rows),
      ...saveOriginals(id, this.originals),
      ...savePackUse(id, this.#packs),
      ...changes,
      ...this.statements,
    ];
  }
}
