import type { PageEvent } from '../../core/crawl/feed.ts';
import { addReading } from '../../core/crawl/history.ts';
import { isIndexable } from '../../core/crawl/indexable.ts';
import type { Lease } from '../../core/crawl/messages.ts';
import { type CrawlRecord, idOf } from '../../core/crawl/records.ts';
import { countChanges } from '../../core/crawl/round-totals.ts';
import { UrlRules } from '../../core/crawl/rules.ts';
import type { SiteRecord } from '../../core/crawl/site-records.ts';
import { newSite, summarize } from '../../core/crawl/site-records.ts';
import type { ChangeType } from '../../core/crawl/states.ts';
import { GROUP, groupOf } from '../../core/crawl/tiers.ts';
import type { UrlId, UrlRecord } from '../../core/crawl/url-records.ts';
import { isSitemap, isWaiting, urlOf } from '../../core/crawl/url-records.ts';
import { areaOf, type Root, Roots } from '../../core/url/scope.ts';
import { saveChanges } from '../store/changes.ts';
import type { Context } from '../store/context.ts';
import type { Database, Statement } from '../store/database.ts';
import { databaseOf } from '../store/databases.ts';
import { readDictionaries } from '../store/dictionaries.ts';
import { saveIndexTasks } from '../store/index-tasks.ts';
import { saveOriginals } from '../store/originals.ts';
import { readRoots, saveRoots } from '../store/roots.ts';
import { saveLists } from '../store/row-lists.ts';
import { readSites, saveSites } from '../store/sites.ts';
import { UrlEncoder } from '../store/url-rows.ts';
import { deleteUrls, readUrls } from '../store/urls.ts';
import { BodyLedger } from './body-ledger.ts';
import { eventOf, withConsequences } from './derive.ts';
import { RowSet } from './row-set.ts';
import { countRow, shapeTallyOf } from './tally.ts';

const indexEntriesOf = (row: UrlRecord): number =>
  Number(isWaiting(row)) + Number(row.chores > 0) + Number(row.dueAt !== null);

export type Work = (tx: CrawlTransaction) => Promise<void> | void;

/** Runs work on one crawl as a transaction, perhaps more than once. */
export interface Transactor {
  /** Answers null if the crawl is gone. */
  transact(context: Context, work: Work): Promise<CrawlRecord | null>;
  /** How many rows one commit may take, given the usual number. It is fewer after D1 has found a call too heavy. */
  sized(rows: number): number;
}

/**
 * One transaction on one crawl. D1 has no open transactions, so the stages read rows into this and change them here.
 * The crawl's writer then writes all of it in one batch, or starts again if another commit came first.
 */
export class CrawlTransaction {
  readonly context: Context;
  readonly db: Database;
  readonly sized: Transactor['sized'];
  readonly crawl: CrawlRecord;
  readonly now: number;
  readonly roots: Roots;
  readonly sites = new Map<string, SiteRecord>();
  readonly bodies = new BodyLedger();
  readonly originals = new Map<string, string | null>();
  /** Written with the commit. */
  readonly statements: Statement[] = [];
  /** Sent after the commit. */
  readonly leases: Lease[] = [];
  /** Work remains that no result will prompt. */
  more = false;
  /** The webhook has something to be told, besides `events`. */
  wakesWebhook = false;
  /** The destination has work that no event brought. */
  wakesDestination = false;
  /** The hosts are to be asked what they hold. */
  audits = false;

  readonly #rows = new RowSet();
  readonly #changedSites = new Set<SiteRecord>();
  readonly #leasedBySite = new Map<string, number>();
  readonly #wasActive = new Set<string>();
  readonly #areas = new Set<string>();
  readonly #newRoots: Root[] = [];
  /** By key: what the feed is to be told, besides what the rows themselves show. */
  readonly #told = new Map<string, ChangeType | 'reread'>();
  readonly #toIndex = new Map<string, UrlId>();
  #rules: UrlRules | undefined;

  constructor(context: Context, crawl: CrawlRecord, now: number, sized: Transactor['sized']) {
    this.context = context;
    this.db = databaseOf(context, crawl);
    this.sized = sized;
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
    for (const root of await readRoots(this.db, this.crawl.id, wanted)) this.roots.add(root);
  }

  addRoot(root: Root): boolean {
    if (!this.roots.add(root)) return false;
    this.#newRoots.push(root);
    return true;
  }

  async loadSites(names: Iterable<string>): Promise<void> {
    const wanted = [...new Set(names)].filter((name) => !this.sites.has(name));
    this.adoptSites(await readSites(this.db, this.crawl.id, wanted));
    this.adoptSites(wanted.map((name) => newSite(name, this.crawl.round)));
  }

  adoptSites(sites: SiteRecord[]): void {
    for (const site of sites) {
      if (this.sites.has(site.site)) continue;
      this.sites.set(site.site, site);
      const { leased } = summarize(site);
      this.#leasedBySite.set(site.site, leased);
      if (leased > 0) this.#wasActive.add(site.site);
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
    const wanted = ids.filter(({ key }) => !this.#rows.has(key));
    const [rows] = await Promise.all([
      readUrls(this.db, this.crawl.id, wanted),
      this.loadSites(wanted.map(({ site }) => site)),
    ]);
    await this.adopt(rows);
  }

  /** Takes in rows that a query found, with their sites, and answers them as they now stand. */
  async adopt(rows: UrlRecord[]): Promise<UrlRecord[]> {
    for (const row of rows) this.#rows.adopt(row);
    await Promise.all([
      this.loadSites(rows.map(({ site }) => site)),
      this.crawl.hasDroppedSeeds && this.loadRoots(rows.map(urlOf)),
    ]);
    return rows.flatMap((row) => this.#rows.get(row.key) ?? []);
  }

  idOf(url: string): UrlId {
    return idOf(this.crawl, url);
  }

  get(key: string): UrlRecord | undefined {
    return this.#rows.get(key);
  }

  changedRows(): UrlRecord[] {
    return this.#rows.changed;
  }

  /** Changed rows that D1 still lists as waiting. */
  staleWaitingRows(): UrlRecord[] {
    return this.#rows.differences.flatMap(([saved]) => (saved && isWaiting(saved) ? saved : []));
  }

  /** Replaces a loaded row, or adds one that is known to be new. */
  put(given: UrlRecord): void {
    const { tally } = this.crawl;
    const old = this.#rows.get(given.key);
    const row = withConsequences(old, given, this.crawl.options);
    const site = this.editSite(row.site);
    this.#rows.set(row);
    if (old) countRow(tally, site, old, -1);
    countRow(tally, site, row, 1);

    const wasLeased = this.#leasedBySite.get(row.site) ?? 0;
    const leased = wasLeased + Number(row.lease !== null) - Number(old !== undefined && old.lease !== null);
    this.#leasedBySite.set(row.site, leased);
    tally.activeSites += Math.sign(leased) - Math.sign(wasLeased);
    if (leased === 0) site.floor = site.nextLease;

    const [oldBody, body] = [old?.page.stored?.body, row.page.stored?.body];
    if (oldBody !== body) this.bodies.move(row, oldBody, body);
    if ((old !== undefined && isIndexable(old.page)) !== isIndexable(row.page)) this.index(row);
  }

  /** Takes unleased rows away, or to other keys, all at once. The feed takes a moved row for the same page. */
  move(moves: Map<UrlRecord, UrlRecord | null>): void {
    const arrivals = [...moves].flatMap(([from, row]) => (row ? { row, past: this.#rows.pastOf(from.key) } : []));
    for (const row of moves.keys()) {
      countRow(this.crawl.tally, this.editSite(row.site), row, -1);
      this.bodies.move(row, row.page.stored?.body, undefined);
      this.#rows.delete(row.key);
    }
    for (const { row, past } of arrivals) {
      this.put(row);
      this.#rows.set(this.#rows.get(row.key) as UrlRecord, past);
      // A task for the index may still wait under its old key.
      this.index(row, this.crawl.index.isUsed);
    }
  }

  requeue(row: UrlRecord): void {
    if (row.page.holdsBudgetOf === this.crawl.round) this.charge(row, -1);
    this.put({
      ...row,
      state: 'queued',
      reason: null,
      lease: null,
      dueAt: null,
      page: {
        ...row.page,
        detail: undefined,
        missedRound: undefined,
        holdsBudgetOf: undefined,
        staysRefused: undefined,
      },
    });
  }

  /** Asks the search index to look at the row as it then stands. */
  index({ site, key }: UrlId, isWanted = this.crawl.options.search): void {
    if (isWanted) this.#toIndex.set(key, { site, key });
  }

  get hasPagesToIndex(): boolean {
    return this.#toIndex.size > 0;
  }

  /** Reserves budget for a row, or refunds it. */
  charge(row: UrlRecord, pages: 1 | -1): void {
    if (isSitemap(row)) return;
    this.crawl.tally.spent += pages;
    if (groupOf(row.tier) === GROUP.fresh) this.crawl.revisits.owed -= pages;
    shapeTallyOf(this.editSite(row.site), row.shape).spent += pages;
  }

  /** For a row that is also `put`. `reread` means that the same body now reads differently. */
  tell(row: UrlRecord, what: ChangeType | 'reread'): void {
    if (what !== 'reread' || !this.#told.has(row.key)) this.#told.set(row.key, what);
    if ((what === 'reread' || what === 'modified') && isIndexable(row.page)) this.index(row);
  }

  get events(): PageEvent[] {
    return this.changedRows().flatMap((row) => eventOf(this.#rows.pastOf(row.key), row, this.#told.get(row.key)) ?? []);
  }

  /** Everything to write but the crawl's own row, whose numbers this brings up to date. */
  async close(): Promise<Statement[]> {
    const { id, tally, usage, index } = this.crawl;
    const rows = this.changedRows();
    const sites = [...this.#changedSites];
    const wanted = sites.flatMap(({ compression }) => compression?.dictionary ?? []);
    const originals = await saveOriginals(this.db, this.crawl, this.originals);
    const encoder = new UrlEncoder(id, await readDictionaries(this.db, id, wanted));
    for (const row of rows) encoder.add(row, this.sites.get(row.site) as SiteRecord);
    const { differences } = this.#rows;
    const gone = differences.flatMap(([saved, row]) => (saved && !row ? saved : []));
    const lists = saveLists(id, differences);
    const saved = saveSites(id, sites, this.#wasActive);
    const { events } = this;
    const changes = saveChanges(this.crawl, this.now, events);
    tally.lastChange += events.length;
    countChanges(this.crawl, events);
    const others = [...saveIndexTasks(id, index.queued, [...this.#toIndex.values()]), ...this.statements];
    index.queued += this.#toIndex.size;
    index.isUsed ||= index.queued > 0;
    if (rows.length > 0) {
      this.crawl.progressAt = this.now;
      addReading(this.crawl.history, this.now, tally.counts);
    }

    // D1 reports its count only after the commit, too late to be part of it. It counts no removed index entry.
    for (const row of rows) usage.rowsWritten += 1 + indexEntriesOf(row);
    usage.rowsWritten += saved.rows + gone.length + originals.rows + this.#newRoots.length + this.bodies.rows;
    usage.rowsWritten += changes.rows + 2 * encoder.newDictionaries.length + lists.rows + others.length;
    return [
      ...saveRoots(id, this.#newRoots),
      ...saved.statements,
      ...deleteUrls(id, gone),
      ...encoder.statements(),
      ...originals.statements,
      ...this.bodies.statements(id),
      ...lists.statements,
      ...changes.statements,
      ...others,
    ];
  }
}
