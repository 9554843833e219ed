import { describe, expect, it } from 'vitest';
import { isDenied, outageOf } from '../../src/core/render/misses.ts';

const miss = (id, more = {}) => ({ id, detail: id, isPassing: true, isForeign: false, ...more });

describe('the visits for which a rendering is kept', () => {
  const had = { app: 1, data: 1, graph: 2, cdn: 1 };
  const keptFor = (failed, changes, { derived = { served: had }, isEmpty = false } = {}) =>
    [0, 1, 2, 50].filter((keptVisits) =>
      outageOf({ misses: [failed], served: { ...had, ...changes } }, { derived, keptVisits }, isEmpty),
    ).length;
  const [NONE, TWO, ALL] = [0, 2, 4];

  it.each([
    ['a new request, beside all that it had', NONE, miss('me'), {}],
    ['a new request, after a release', TWO, miss('me'), { app: 0, app2: 1 }],
    ['a new query to an endpoint that it had', TWO, miss('graph'), {}],
    ['its data', ALL, miss('data'), { data: 0 }],
    ['one of its queries', ALL, miss('graph'), { graph: 1 }],
    [
      'a query, where another always failed',
      ALL,
      miss('graph'),
      { graph: 1 },
      { derived: { served: had, missed: ['graph'] } },
    ],
    ['data that is gone', NONE, miss('data', { isPassing: false }), { data: 0 }],
    ['another domain', TWO, miss('cdn', { isForeign: true }), { cdn: 0 }],
    ['what it lacked before', NONE, miss('me'), { app: 0 }, { derived: { served: had, missed: ['me'] } }],
    ['anything, if it is empty', ALL, miss('me'), {}, { isEmpty: true }],
    ['anything, if what it had is not known', TWO, miss('me'), {}, { derived: {} }],
  ])('without %s', (_, visits, failed, changes, more = undefined) => {
    expect(keptFor(failed, changes, more)).toBe(visits);
  });
});

describe('a refusal that may be the end of a session', () => {
  const had = { derived: { served: { me: 1 } } };
  it.each([
    [false, 'of a host that is not sent it', { session: undefined }, { isEmpty: true }],
    [false, 'beside a full page', {}, {}],
    [false, 'that a release has added to a full page', {}, { last: { derived: { served: { old: 1 } } } }],
    [true, 'beside a short message', {}, { chars: 30 }],
    [true, 'where no data was served', {}, { hasSessionData: false }],
    [true, 'of what another page was served', { session: 'served' }, {}],
    [true, 'of what this page had', {}, { last: had }],
    [false, 'by 403, beside a short page', { status: 403 }, { chars: 30 }],
    [true, 'by 403, beside an empty page', { status: 403 }, { isEmpty: true }],
    [true, 'by 403, of what this page had', { status: 403 }, { last: had }],
  ])('%s: %s', (expected, _, more, { last, isEmpty = false, chars = 500, hasSessionData = true }) => {
    const misses = [miss('me', { status: 401, session: 'unproven', ...more })];
    expect(isDenied({ misses, served: {}, hasSessionData }, last, isEmpty, chars)).toBe(expected);
  });
});
