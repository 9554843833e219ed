// What the API answers. One schema gives both the type and the OpenAPI description.

import { z } from 'zod';
import { actionSchema } from './actions.ts';
import { optionsSchema } from './options.ts';
import { CHANGE_TYPES, CRAWL_STATUSES, NO_TEXT, PAGE_STATES, PRIORITIES, REASONS, STOP_REASONS } from './states.ts';

const time = z.iso.datetime();
const text = z.string().nullable();
const count = z.int();

const rejectedSchema = z.object({ seed: z.string(), message: z.string(), line: count.optional() });
export type Rejected = z.infer<typeof rejectedSchema>;

const usageSchema = z.object({
  rowsWritten: count,
  rowsRead: count,
  messages: count,
  r2Writes: count,
  r2Reads: count,
  objectRequests: count,
  objectSeconds: z.number(),
  browserSeconds: z.number(),
  estimatedDollars: z.number(),
});

const alertSchema = z.object({
  type: z.enum(['wall', 'left-out', 'destination', 'webhook']),
  note: z.string().describe('As in `notes`.'),
  actions: z.array(actionSchema),
});
export type Alert = z.infer<typeof alertSchema>;

export const crawlSchema = z
  .object({
    id: z.string(),
    name: text,
    status: z.enum(CRAWL_STATUSES),
    stopReason: z.enum(STOP_REASONS).nullable(),
    round: count,
    counts: z.record(z.enum(PAGE_STATES), count),
    reasons: z.partialRecord(z.enum(REASONS), count).describe('How many listed URLs have each reason.'),
    options: optionsSchema.extend({
      seeds: z.array(z.string()).describe('The first 100 seeds.'),
      maxPages: count,
      headers: z.record(z.string(), z.string()).nullable(),
      webhook: z.object({ url: z.string() }).nullable(),
    }),
    seedCount: count,
    joinedScope: z.array(z.string()).describe('Where seeds redirected to, and so joined the scope: the first 100.'),
    presets: z.array(z.object({ name: z.string(), base: z.string() })).describe('The presets in force, and where.'),
    notes: z.array(z.string()).describe('Sentences for the user, such as a limit that took effect.'),
    alerts: z.array(alertSchema).describe('The notes that call for a decision or a repair.'),
    usage: usageSchema,
    lastRound: z
      .object({
        round: count,
        startedAt: time,
        finishedAt: time,
        stopReason: z.enum(STOP_REASONS).nullable(),
        added: count,
        modified: count,
        removed: count,
        usage: usageSchema,
      })
      .nullable()
      .describe('What the last round to end cost and changed.'),
    webhookStatus: z
      .object({
        pending: count.describe('Changes and completions not yet delivered.'),
        lastDeliveredAt: time.nullable(),
        lastFailure: z.object({ at: time, message: z.string() }).nullable(),
        nextAttemptAt: time.nullable(),
        isDisabled: z.boolean().describe('The endpoint answered 410. Any PATCH of the crawl resumes it.'),
      })
      .nullable(),
    destinationStatus: z
      .object({
        pending: count.describe('Changes and pages that it has yet to look at. At 0 the index is up to date.'),
        refused: count.describe('Pages that the engine would not take, counted up to 1,000.'),
        lastDeliveredAt: time.nullable(),
        lastFailure: z.object({ at: time, message: z.string() }).nullable(),
        nextAttemptAt: time.nullable().describe('Set while it is failing, or waits for a lost body.'),
      })
      .nullable(),
    stalledSince: time.nullable().describe('Set when a running crawl has recorded nothing for over ten minutes.'),
    createdAt: time,
    finishedAt: time.nullable(),
    nextRoundAt: time.nullable(),
    rejected: z.array(rejectedSchema).optional().describe('Only in the answer to a request that gave seeds.'),
  })
  .meta({ id: 'Crawl' });
export type Crawl = z.infer<typeof crawlSchema>;

export const pageSchema = z
  .object({
    url: z.string(),
    state: z.enum([...PAGE_STATES, 'unknown']),
    reason: z.enum(REASONS).nullable(),
    detail: text,
    httpStatus: count.nullable(),
    contentType: text,
    headers: z.record(z.string(), z.string()).nullable(),
    title: text,
    description: text,
    language: text,
    canonical: text,
    depth: count.nullable(),
    priority: z.enum(PRIORITIES).nullable(),
    shape: text,
    referrer: text,
    redirectTo: text,
    contentHash: text,
    bytes: count.nullable(),
    truncated: z.boolean(),
    linksTruncated: z.boolean(),
    noindex: z.boolean(),
    rendered: z.boolean().describe('Its content and links come from a browser.'),
    noText: z.enum(NO_TEXT).nullable().describe('Why it has no text.'),
    role: z
      .enum(['view', 'list', 'preset'])
      .nullable()
      .describe('Why it is no content: another view of a page, a list, or so by its preset.'),
    contentSignals: z.record(z.string(), z.boolean()).nullable(),
    duplicateOf: text,
    indexable: z.boolean().describe('It belongs in an index.'),
    version: count.nullable().describe('Counts its main contents, from 1.'),
    fetchedAt: time.nullable(),
    changesPerDay: z.number().nullable().describe('Estimated, under an adaptive schedule.'),
    nextVisitAt: time.nullable(),
  })
  .meta({ id: 'Page' });
export type Page = z.infer<typeof pageSchema>;

export const hostStatusSchema = z
  .object({
    hostname: z.string(),
    status: z.enum(['idle', 'active', 'blocked']),
    cause: text.describe('Why the host is blocked, waiting or being retried.'),
    retrying: z.boolean().describe('Its last request failed, and it has more to try.'),
    delayMs: z.number().nullable(),
    blockedUntil: time.nullable(),
    queued: count,
  })
  .meta({ id: 'Host' });
export type HostStatus = z.infer<typeof hostStatusSchema>;

export const crawlHostSchema = hostStatusSchema
  .extend({
    status: z.enum(['idle', 'waiting', 'active', 'blocked']).describe('waiting: its URLs have not been handed to it.'),
    fetched: count.describe('URLs requested, whatever the answer.'),
    skipped: count,
  })
  .meta({ id: 'CrawlHost' });
export type CrawlHost = z.infer<typeof crawlHostSchema>;

export const readingSchema = z
  .object({ at: time, counts: z.record(z.enum(PAGE_STATES), count) })
  .meta({ id: 'Reading' });
export type Reading = z.infer<typeof readingSchema>;

export const deadLetterSchema = z
  .object({
    id: z.string(),
    type: z.string(),
    host: text,
    at: time,
    outcome: z.string().describe('What was done about it.'),
  })
  .meta({ id: 'DeadLetter' });
export type DeadLetter = z.infer<typeof deadLetterSchema>;

export const changeSchema = z
  .object({
    url: z.string(),
    type: z.enum(CHANGE_TYPES),
    at: time,
    round: count.nullable().describe('Null if version 0.1 recorded the change, as is `version`.'),
    version: count.nullable().describe("The page's version after it; of a removed page, its last."),
    title: text.optional().describe("With `content`: the page's present title."),
    text: text.optional(),
    markdown: text.optional(),
  })
  .meta({ id: 'Change' });
export type Change = z.infer<typeof changeSchema>;

export const shapeSchema = z
  .object({
    host: z.string(),
    shape: z.string(),
    fetched: count.describe('URLs requested, whatever the answer.'),
    skipped: count,
    queued: count,
    verdict: z.enum(['open', 'trap']),
    reopened: z.boolean().describe('The user has reopened it, so it is never closed again.'),
    evidence: text,
  })
  .meta({ id: 'Shape' });
export type Shape = z.infer<typeof shapeSchema>;

export const searchHitSchema = z
  .object({
    url: z.string(),
    title: text,
    snippet: z.string().describe("Plain text, in the page's own spelling."),
    matches: z
      .array(z.object({ start: count, end: count }))
      .describe('Where `snippet` matches, in order: offsets in UTF-16 code units, with `end` just past the match.'),
  })
  .meta({ id: 'SearchHit' });
export type SearchHit = z.infer<typeof searchHitSchema>;

export const checkResultSchema = z
  .object({ url: text, key: text, allowed: z.boolean(), reason: z.enum(REASONS).nullable(), detail: text })
  .meta({ id: 'CheckResult' });
export type CheckResult = z.infer<typeof checkResultSchema>;

export const healthSchema = z
  .object({
    ok: z.boolean(),
    version: z.string(),
    checks: z.record(z.string(), z.enum(['ok', 'missing', 'failed'])),
    hasToken: z.boolean(),
  })
  .meta({ id: 'Health' });
export type Health = z.infer<typeof healthSchema>;

export const errorSchema = z
  .object({ error: z.object({ code: z.string(), message: z.string() }) })
  .meta({ id: 'Error' });

export const crawlHitSchema = z.object({ ...searchHitSchema.shape, crawl: z.string() });
export type CrawlHit = z.infer<typeof crawlHitSchema>;
