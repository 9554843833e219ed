import { expect, it } from 'vitest';
import { DEFAULT_OPTIONS } from '../../src/core/crawl/options.ts';
import { newCrawl, snapshotOf } from '../../src/core/crawl/records.ts';
import { RobotsCache } from '../../src/worker/pipeline/3-fetch/robots/cache.ts';
import { Job } from '../../src/worker/pipeline/3-fetch/schedule/job.ts';
import { Pace } from '../../src/worker/pipeline/3-fetch/schedule/pace.ts';
import { nextStep } from '../../src/worker/pipeline/3-fetch/schedule/scheduler.ts';
import { Traps } from '../../src/worker/pipeline/3-fetch/schedule/traps.ts';

const DAY_MS = 86_400_000;
const ORIGIN = 'http://site.test';
const items = [{ url: `${ORIGIN}/`, tier: 1, depth: 0, shape: '/' }];
const lease = { site: 'site.test', object: 'site.test', id: 0, floor: 0, epoch: 0, seedOrigins: [ORIGIN], items };
const ordersWith = (options) => snapshotOf(newCrawl('crawl', { ...DEFAULT_OPTIONS, ...options }, '', 0));

it('saves a login only while it has work, and has it again with the next', () => {
  const snapshot = ordersWith({ headers: { 'x-key': 'hush' } });
  const idle = Job.begin(snapshot, 'site.test').toSaved();
  expect(JSON.stringify(idle)).not.toContain('hush');
  const job = new Job(idle);
  job.update(snapshot);
  job.accept(lease);
  expect(job.toSaved().orders.options.headers).toEqual({ 'x-key': 'hush' });
});

it('gets from robots.txt to a page across a gap of a day, and then reads it again', () => {
  const documents = new Map();
  const storage = {
    read: (kind, name) => documents.get(kind + name),
    write: (kind, name, document) => documents.set(kind + name, document),
  };
  const job = Job.begin(ordersWith({ delayMs: DAY_MS }), 'site.test');
  job.accept(lease);
  const robots = new RobotsCache(storage);
  const host = { robots, pace: new Pace(storage, false, 0), traps: new Traps(storage), jobs: { busy: [job] } };
  robots.put(job, ORIGIN, '', 0);
  expect(nextStep(host, [job], DAY_MS + 1000).rules).not.toBeNull();
  expect(nextStep(host, [job], 2 * DAY_MS + 2000).rules).toBeNull();
});

it('keeps no password and no session in an idle job', () => {
  const login = { url: `${ORIGIN}/login`, fields: { pass: 's3cret' } };
  const job = Job.begin({ ...ordersWith({ login }), basicLogins: { [ORIGIN]: 'Basic s3cret' } }, 'site.test');
  job.accept(lease);
  const session = job.sessionAt(`${ORIGIN}/`);
  session.cookies.keep(`${ORIGIN}/`, ['sid=s3cret']);
  session.evidence.tries = 2;
  expect(new Job(job.toSaved()).session.cookies.headerFor(`${ORIGIN}/`)).toBe('sid=s3cret');
  job.tasks.clear();
  expect(JSON.stringify(job.toSaved())).not.toContain('s3cret');
  expect(new Job(job.toSaved()).session.evidence.tries).toBe(2);
});
