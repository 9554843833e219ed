import { DurableObject } from 'cloudflare:workers';
import type { CrawlSnapshot, Lease, LeaseRange, RobotsHop, RobotsOutcome } from '../../../core/crawl/messages.ts';
import { refuseByRobots } from '../../../core/crawl/robots-gate.ts';
import type { Refusal } from '../../../core/crawl/states.ts';
import { noUsage } from '../../../core/crawl/usage.ts';
import type { ResourceAnswer, ResourceOrder } from '../../../core/render/messages.ts';
import { originOf, siteOf } from '../../../core/url/parts.ts';
import { type Env, type HostObject, type HostReport, settingsOf } from '../../platform/env.ts';
import { log } from '../../platform/log.ts';
import { notePresence } from '../../platform/presence.ts';
import type { HostContext } from './context.ts';
import { FetchLoop, LOOP_LIMITS } from './fetch-loop.ts';
import { dropLoads, takeLoad } from './render/loads.ts';
import { Renders } from './render/renders.ts';
import { ResourceStore } from './render/resource-store.ts';
import { tellSuppliers } from './render/suppliers.ts';
import { reportIfIdle, resendBatches } from './results/close-batch.ts';
import { RobotsCache } from './robots/cache.ts';
import { applyRobotsOutcome, takeRobotsHop } from './robots/obtain.ts';
import { causeOf } from './schedule/health.ts';
import { jobName } from './schedule/job.ts';
import { Jobs } from './schedule/jobs.ts';
import { Pace } from './schedule/pace.ts';
import { Traps } from './schedule/traps.ts';
import { HostStorage } from './storage.ts';

const AFTER_ERROR_MS = 1000;
const OVERDUE_MS = 5000;
/** A host that only serves other hosts' pages never hears that their round is over. It keeps robots.txt and scripts this long. */
const AFTER_LAST_LOAD_MS = 3_600_000;

/** The truth about one host, across all crawls. It fetches only from its alarm, of which one runs at a time. */
export class Host extends DurableObject<Env> implements HostObject {
  readonly #context: HostContext;
  #loop: FetchLoop | undefined;
  /** The time of the alarm that is set, as far as this instance knows. */
  #alarmAt: number | undefined;
  #lastAlarmAt = 0;
  #keepUntil = 0;

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    const usage = noUsage();
    const storage = new HostStorage(state.storage, usage);
    const jobs = new Jobs(storage);
    const settings = settingsOf(env);
    const pace = new Pace(storage, jobs.busy.length > 0, Date.now(), settings.restoredAt);
    this.#context = {
      env,
      settings,
      storage,
      jobs,
      pace,
      robots: new RobotsCache(storage),
      traps: new Traps(storage),
      renders: new Renders(),
      resources: new ResourceStore(storage),
      wake: () => this.#wake(pace.gapEnd(pace.gapMs(jobs.busy))),
      usage,
    };
  }

  async deliver(snapshot: CrawlSnapshot, leases: Lease[]): Promise<void> {
    const { jobs, pace } = this.#called();
    const isStale = jobs.signal(snapshot) || leases.some(({ epoch }) => epoch !== snapshot.epoch);
    for (const [site, own] of Map.groupBy(leases, (lease) => lease.site)) {
      const job = jobs.open(snapshot, site);
      if (job && own.filter((lease) => job.accept(lease)).length > 0) jobs.save(job);
    }
    await this.#wake(isStale ? 0 : pace.gapEnd(pace.gapMs(jobs.busy)));
  }

  async audit(snapshot: CrawlSnapshot, range: LeaseRange): Promise<number[]> {
    const { jobs } = this.#called();
    const isStale = jobs.signal(snapshot);
    await resendBatches(this.#context, jobName(snapshot.crawl, range.site), Date.now());
    // The platform stops retrying an alarm that keeps failing.
    const alarm = await this.ctx.storage.getAlarm();
    const isLost = alarm === null || alarm < Date.now() - OVERDUE_MS;
    if (isLost) this.#alarmAt = undefined;
    if (isLost || isStale) await this.#wake(0);
    const job = jobs.open(snapshot, range.site);
    const missing = job?.missing(range) ?? [];
    if (job && missing.length === 0) await reportIfIdle(this.#context, job, range.nextLease);
    return missing;
  }

  async signal(snapshot: CrawlSnapshot): Promise<void> {
    if (this.#called().jobs.signal(snapshot)) await this.#wake(0);
  }

  async takeErrand(snapshot: CrawlSnapshot, hop: RobotsHop, object: string): Promise<RobotsOutcome | null> {
    const job = this.#called().jobs.open(snapshot, siteOf(hop.url));
    if (!job) return null;
    job.object = object;
    const fetched = takeRobotsHop(this.#context, job, hop);
    if (!fetched) await this.#wake(0);
    return fetched;
  }

  async errandDone(snapshot: CrawlSnapshot, { site, origin, url }: RobotsHop, fetched: RobotsOutcome): Promise<void> {
    const job = this.#called().jobs.open(snapshot, site);
    if (job?.origins[origin]?.robotsAt?.url !== url) return;
    applyRobotsOutcome(this.#context, job, origin, fetched, Date.now());
    await this.#wake(0);
  }

  async load(snapshot: CrawlSnapshot, order: ResourceOrder, object: string): Promise<ResourceAnswer> {
    this.#keepUntil = Date.now() + AFTER_LAST_LOAD_MS;
    return takeLoad(this.#called(), snapshot, order, object);
  }

  async dropLoads(render: string): Promise<void> {
    dropLoads(this.#called(), render);
  }

  async acknowledge(batchIds: string[]): Promise<void> {
    const { storage } = this.#called();
    for (const id of batchIds) storage.delete('run', id);
  }

  async forget(crawl: string): Promise<void> {
    await tellSuppliers(this.#context, crawl);
    this.#context.jobs.forget(crawl);
    this.#context.pace.forget(crawl);
    await this.#wake(0);
    await this.#emptyIfUnused();
  }

  async report(site: string): Promise<HostReport> {
    await this.#emptyIfUnused();
    const { jobs, pace } = this.#context;
    const { busy } = jobs;
    const block = pace.blockOn(site, Date.now());
    const held = busy.reduce((total, job) => total + (job.site === site ? job.tasks.size : 0), 0);
    // Failures are remembered after the work is over, when nothing is retried.
    const health = held > 0 ? pace.healthOf(site) : undefined;
    return {
      cause: causeOf(health, block),
      retrying: Boolean(health?.failures),
      blockedUntil: block?.until ?? null,
      delayMs: busy.length > 0 ? pace.gapMs(busy) : pace.lastGapMs,
      held,
    };
  }

  async checkRobots(snapshot: CrawlSnapshot, seedOrigins: string[], url: string): Promise<Refusal | null> {
    const known = this.#context.robots.get({ snapshot, seedOrigins }, originOf(url));
    return known ? refuseByRobots(known.rules, url, snapshot.options) : null;
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    const loop = new FetchLoop(this.#context);
    this.#loop = loop;
    this.#alarmAt = undefined;
    this.#called();
    this.#lastAlarmAt = Math.max(this.#lastAlarmAt, info?.scheduledTime ?? 0);
    try {
      await loop.work();
    } catch (error) {
      const [job] = this.#context.jobs.busy;
      log('error', 'shift-failed', { crawl: job?.snapshot.crawl, host: job?.site, error });
      loop.nextAlarm = Date.now() + AFTER_ERROR_MS;
    }
    if (typeof loop.nextAlarm === 'number') await this.#setAlarm(loop.nextAlarm);
    else await this.#emptyIfUnused();
    this.#notePresence();
  }

  #called(): HostContext {
    this.#context.usage.objectRequests++;
    this.#notePresence();
    return this.#context;
  }

  get #isWorking(): boolean {
    return this.#loop !== undefined && this.#loop.nextAlarm === undefined;
  }

  #notePresence(): void {
    if (this.#context.settings.maxLiveHosts === null) return;
    // An alarm that will only empty the object may be a day away, and must not keep a place from others.
    const workAt = this.#context.jobs.busy.length > 0 ? (this.#alarmAt ?? 0) : 0;
    notePresence(this.ctx.id.toString(), Math.max(Date.now() + (this.#isWorking ? LOOP_LIMITS.ms : 0), workAt));
  }

  /** Once no crawl keeps anything here, storage goes: now, or by an alarm when the pace no longer binds. */
  async #emptyIfUnused(): Promise<void> {
    const { storage, jobs, pace, robots } = this.#context;
    if (this.#isWorking || jobs.busy.length > 0 || !storage.holdsOnlyLeftovers) return;
    const until = Math.max(pace.bindsUntil, this.#keepUntil);
    if (until > Date.now()) {
      // Or each new instance would start the gap again.
      pace.rest();
      return this.#setAlarm(until);
    }
    pace.reset();
    robots.reset();
    this.#alarmAt = undefined;
    await storage.deleteAll();
  }

  async #wake(at: number): Promise<void> {
    if (this.#isWorking) this.#loop?.nudge();
    else if (this.#context.jobs.busy.length > 0) await this.#setAlarm(at);
  }

  /** Never moves an alarm later. One set for the very time of the running alarm would not fire, so times only rise. */
  async #setAlarm(wanted: number): Promise<void> {
    const at = Math.ceil(Math.max(wanted, Date.now(), this.#lastAlarmAt + 1));
    if (this.#alarmAt !== undefined && this.#alarmAt <= at) return;
    this.#alarmAt = at;
    this.#context.usage.rowsWritten++;
    await this.ctx.storage.setAlarm(at);
  }
}
