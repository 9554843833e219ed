import { DurableObject } from 'cloudflare:workers';
import type { Errand, HostClaim, Lease, Orders, RobotsVisit } from '../../../core/crawl/messages.ts';
import { noUsage } from '../../../core/crawl/usage.ts';
import { siteOf } from '../../../core/url/parts.ts';
import { type Env, type HostObject, type HostReport, settingsOf } from '../../platform/env.ts';
import { log } from '../../platform/log.ts';
import { notePresence } from '../../platform/presence.ts';
import type { Parts } from './context.ts';
import { SHIFT, Shift } from './fetch-loop.ts';
import { resendRuns } from './results/close-batch.ts';
import { RobotsCache } from './robots/cache.ts';
import { takeErrand, takeRobotsVisit } from './robots/obtain.ts';
import { jobName } from './schedule/job.ts';
import { Jobs } from './schedule/jobs.ts';
import { Pace } from './schedule/pace.ts';
import { Traps } from './schedule/traps.ts';
import { HostStorage } from './storage.ts';

const AFTER_ERROR_MS = 1000;
const OVERDUE_MS = 5000;

/** The truth about one host, across all crawls. It fetches only from its alarm, of which one runs at a time. */
export class Host extends DurableObject<Env> implements HostObject {
  readonly #parts: Parts;
  #shift: Shift | undefined;
  /** The time of the alarm that is set, as far as this instance knows. */
  #alarmAt: number | undefined;
  #lastAlarmAt = 0;

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    const usage = noUsage();
    const storage = new HostStorage(state.storage, usage);
    const jobs = new Jobs(storage);
    const pace = new Pace(storage, jobs.busy.length > 0, Date.now());
    this.#parts = {
      env,
      settings: settingsOf(env),
      storage,
      jobs,
      pace,
      robots: new RobotsCache(storage),
      traps: new Traps(storage),
      usage,
    };
  }

  async deliver(orders: Orders, leases: Lease[]): Promise<void> {
    const { jobs, pace } = this.#called();
    const isStale = jobs.signal(orders) || leases.some(({ epoch }) => epoch !== orders.epoch);
    for (const [site, own] of Map.groupBy(leases, (lease) => lease.site)) {
      const job = jobs.open(orders, site);
      if (job && own.filter((lease) => job.accept(lease)).length > 0) jobs.save(job);
    }
    await this.#wake(isStale ? 0 : pace.gapEnd(pace.gapMs(jobs.busy)));
  }

  async audit(orders: Orders, claim: HostClaim): Promise<number[]> {
    const { jobs } = this.#called();
    const isStale = jobs.signal(orders);
    await resendRuns(this.#parts, jobName(orders.crawl, claim.site), Date.now());
    // The platform stops retrying an alarm that keeps failing.
    const alarm = await this.ctx.storage.getAlarm();
    const isLost = alarm === null || alarm < Date.now() - OVERDUE_MS;
    if (isLost) this.#alarmAt = undefined;
    if (isLost || isStale) await this.#wake(0);
    return jobs.open(orders, claim.site)?.missing(claim) ?? [];
  }

  async signal(orders: Orders): Promise<void> {
    if (this.#called().jobs.signal(orders)) await this.#wake(0);
  }

  async takeErrand(orders: Orders, errand: Errand, object: string): Promise<RobotsVisit | null> {
    const job = this.#called().jobs.open(orders, siteOf(errand.url));
    if (!job) return null;
    job.object = object;
    const visit = takeErrand(this.#parts, job, errand);
    if (!visit) await this.#wake(0);
    return visit;
  }

  async errandDone(orders: Orders, { site, origin, url }: Errand, visit: RobotsVisit): Promise<void> {
    const job = this.#called().jobs.open(orders, site);
    if (job?.origins[origin]?.robotsAt?.url !== url) return;
    takeRobotsVisit(this.#parts, job, origin, visit, Date.now());
    await this.#wake(0);
  }

  async acknowledge(runIds: string[]): Promise<void> {
    const { storage } = this.#called();
    for (const id of runIds) storage.delete('run', id);
  }

  async forget(crawl: string): Promise<void> {
    this.#parts.jobs.forget(crawl);
    await this.#wake(0);
  }

  async report(site: string): Promise<HostReport> {
    const { jobs, pace } = this.#parts;
    const { busy } = jobs;
    const block = pace.blockOn(site, Date.now());
    return {
      cause: block?.cause ?? null,
      blockedUntil: block?.until ?? null,
      delayMs: busy.length > 0 ? pace.gapMs(busy) : pace.lastGapMs,
      held: busy.reduce((total, job) => total + (job.site === site ? job.tasks.size : 0), 0),
    };
  }

  override async alarm(info?: AlarmInvocationInfo): Promise<void> {
    const shift = new Shift(this.#parts);
    this.#shift = shift;
    this.#alarmAt = undefined;
    this.#called();
    this.#lastAlarmAt = Math.max(this.#lastAlarmAt, info?.scheduledTime ?? 0);
    try {
      await shift.work();
    } catch (error) {
      const [job] = this.#parts.jobs.busy;
      log('error', 'shift-failed', { crawl: job?.orders.crawl, host: job?.site, error });
      shift.nextAlarm = Date.now() + AFTER_ERROR_MS;
    }
    if (typeof shift.nextAlarm === 'number') await this.#setAlarm(shift.nextAlarm);
    this.#notePresence();
  }

  #called(): Parts {
    this.#parts.usage.objectRequests++;
    this.#notePresence();
    return this.#parts;
  }

  get #isWorking(): boolean {
    return this.#shift !== undefined && this.#shift.nextAlarm === undefined;
  }

  #notePresence(): void {
    if (this.#parts.settings.maxLiveHosts === null) return;
    notePresence(this.ctx.id.toString(), Math.max(Date.now() + (this.#isWorking ? SHIFT.ms : 0), this.#alarmAt ?? 0));
  }

  async #wake(at: number): Promise<void> {
    if (this.#isWorking) this.#shift?.nudge();
    else if (this.#parts.jobs.busy.length > 0) await this.#setAlarm(at);
  }

  /** Never moves an alarm later. One set for the very time of the running alarm would not fire, so times only rise. */
  async #setAlarm(wanted: number): Promise<void> {
    const at = Math.ceil(Math.max(wanted, Date.now(), this.#lastAlarmAt + 1));
    if (this.#alarmAt !== undefined && this.#alarmAt <= at) return;
    this.#alarmAt = at;
    this.#parts.usage.rowsWritten++;
    await this.ctx.storage.setAlarm(at);
  }
}
