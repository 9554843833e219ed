import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { extendChain, MAX_HOPS } from '../../src/worker/pipeline/3-fetch/request/redirect-chain.ts';
import { markReported, rankOf, unreported } from '../../src/worker/pipeline/3-fetch/results/link-cache.ts';
import { Frontier } from '../../src/worker/pipeline/3-fetch/schedule/frontier.ts';
import { afterFailure, MAX_BLOCKED_MS, retryAfterMs } from '../../src/worker/pipeline/3-fetch/schedule/health.ts';

const holds = (arbitrary, check) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (value) => void check(value)),
    { seed: 1 },
  );

describe('the frontier', () => {
  const task = (url, more = {}) => ({ url, tier: 1, depth: 1, shape: '/x', lease: 0, epoch: 0, ...more });
  function drain(...deliveries) {
    const frontier = new Frontier();
    for (const tasks of deliveries) frontier.add(tasks);
    const order = [];
    for (let next = frontier.peek(0); next; next = frontier.peek(0)) {
      frontier.take(next);
      order.push(next);
    }
    return order;
  }

  it('gives every task once, by priority', () =>
    holds(
      fc.array(
        fc.record({ tier: fc.nat(2), depth: fc.nat(4), shape: fc.constantFrom('/x', '/y'), failures: fc.nat(1) }),
        { size: 'medium' },
      ),
      (traits) => {
        const tasks = traits.map((each, n) => task(`/${n}`, each));
        const order = drain(tasks.slice(0, 5), tasks.slice(5));
        expect(order.map(({ url }) => url).sort()).toEqual(tasks.map(({ url }) => url).sort());
        expect(order.map(({ tier }) => tier)).toEqual(tasks.map(({ tier }) => tier).sort());
      },
    ));

  it('goes shallow first, then by arrival, and leaves a retry for last', () => {
    const first = [task('retry', { failures: 1, notBefore: 50 }), task('deep', { depth: 2 }), task('a'), task('b')];
    expect(drain(first, [task('c')]).map(({ url }) => url)).toEqual(['a', 'b', 'c', 'deep', 'retry']);
  });

  it('does not let a vast shallow shape starve a deep one', () => {
    const vast = Array.from({ length: 200 }, (_, n) => task(`/${n}`));
    expect(drain(vast, [task('deep', { shape: '/y', depth: 9 })]).findIndex(({ url }) => url === 'deep')).toBeLessThan(
      40,
    );
  });
});

describe('a trail', () => {
  /** How many requests a chain makes before it is cut, or null if it runs to its end. */
  function cutAfter(steps) {
    let [trail, from] = [undefined, 'start'];
    for (const [made, step] of steps.entries()) {
      const next = extendChain(trail, { from, setsCookie: false, hasCookie: false, cookies: [], ...step });
      if ('loop' in next) return made + 1;
      [trail, from] = [next.trail, step.to];
    }
    return null;
  }

  it('goes back to a visited URL only if a cookie was set since', () => {
    expect(cutAfter([{ to: 'gate' }, { to: 'start' }])).toBe(2);
    expect(cutAfter([{ to: 'gate' }, { to: 'start', setsCookie: true }])).toBeNull();
    expect(cutAfter([{ to: 'a', setsCookie: true }, { to: 'b' }, { to: 'a' }])).toBe(3);
  });

  it('ends every chain within the limit', () =>
    holds(
      fc.array(fc.record({ to: fc.nat(40).map(String), setsCookie: fc.boolean(), hasCookie: fc.boolean() }), {
        minLength: MAX_HOPS,
      }),
      (steps) => expect(cutAfter(steps) ?? Infinity).toBeLessThanOrEqual(MAX_HOPS),
    ));
});

describe('health', () => {
  const now = Date.parse('2030-01-01T00:00:00Z');
  it.for([
    ['120', null, 120_000],
    ['Tue, 01 Jan 2030 00:01:00 GMT', null, 60_000],
    ['Tue Jan  1 00:01:00 2030', null, 60_000],
    ['Tue, 01 Jan 2030 05:00:10 GMT', 'Tue, 01 Jan 2030 05:00:00 GMT', 10_000],
    ['Mon, 01 Jan 2001 00:00:00 GMT', null, 0],
    ['99999999999', null, 86_400_000],
    ['-5', null, undefined],
    ['soon', null, undefined],
    [null, null, undefined],
  ])('reads Retry-After %j', ([header, date, expected]) => expect(retryAfterMs(header, date, now)).toBe(expected));

  it('gives a host up within 50 failures and an hour blocked', () =>
    holds(
      fc.record({ retryDelayMs: fc.nat(3_600_000), holdMs: fc.option(fc.nat(7_200_000), { nil: undefined }) }),
      (failure) => {
        let [state, clock] = [{}, 0];
        for (let failures = 1; !state.givenUp; failures++) {
          clock = state.health?.block?.until ?? clock;
          expect(failures).toBeLessThanOrEqual(50);
          expect(clock).toBeLessThanOrEqual(MAX_BLOCKED_MS);
          state = afterFailure(state.health, { cause: 'It failed.', ...failure }, clock);
        }
      },
    ));
});

describe('the link cache', () => {
  it('forgets what an unsaved run reported, and keeps crawls apart', () => {
    const [rank, pending] = [rankOf(1, 1, false), new Map()];
    expect(unreported('one', pending, ['/a', '/a'], rank)).toEqual(['/a']);
    expect(unreported('one', new Map(), ['/a'], rank)).toEqual(['/a']);
    markReported('one', pending);
    expect(unreported('one', new Map(), ['/a'], rank)).toEqual([]);
    expect(unreported('two', new Map(), ['/a'], rank)).toEqual(['/a']);
  });

  it('forgets only its oldest links when it is full', () => {
    const links = Array.from({ length: 2500 }, (_, n) => `${n}`.padEnd(4000, 'x'));
    markReported('full', new Map(links.map((link) => [link, 8])));
    const forgotten = unreported('full', new Map(), links, 8);
    expect(forgotten).toEqual(links.slice(0, forgotten.length));
    expect(forgotten.length).toBeGreaterThan(0);
    expect(forgotten.length).toBeLessThan(800);
  });

  it('never hides a shorter path, a higher priority or a better referrer', () => {
    let crawls = 0;
    const bestOf = (seen) => [0, 1, 2].map((part) => Math.min(...seen.map((each) => Number(each[part]))));
    return holds(
      fc.array(fc.tuple(fc.nat(5), fc.nat(2), fc.boolean(), fc.boolean()), { minLength: 1 }),
      (sightings) => {
        const key = `crawl ${crawls++}`;
        let pending = new Map();
        const told = sightings.filter(([depth, level, barren, closesRun]) => {
          const isTold = unreported(key, pending, ['/a'], rankOf(depth, level, barren)).length > 0;
          if (closesRun) {
            markReported(key, pending);
            pending = new Map();
          }
          return isTold;
        });
        expect(bestOf(told)).toEqual(bestOf(sightings));
      },
    );
  });
});
