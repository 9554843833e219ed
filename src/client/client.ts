import { indexRedirects, type Redirects, traceLink } from './broken-links.ts';
import { Connection } from './connection.ts';
import { type Call, crawlPath, everyList, seedCall } from './requests.ts';
import { chunksOf, jsonLinesOf } from './streams.ts';
import type {
  AdvisedAction,
  ApplyRequest,
  ApplyResult,
  BrokenLink,
  Change,
  ChangeList,
  ChangeQuery,
  CheckRequest,
  CheckResult,
  Chunk,
  ContentForm,
  ContentFormat,
  ContentQuery,
  Crawl,
  CrawlHit,
  CrawlHost,
  CrawlList,
  CrawlRequest,
  DeadLetter,
  Diff,
  Explanation,
  ExportQuery,
  Health,
  HostStatus,
  Links,
  NewToken,
  Page,
  PageFilter,
  PageList,
  PageQuery,
  PageWith,
  Paging,
  PatchRequest,
  Preview,
  PreviewRequest,
  Principal,
  Reading,
  Scraped,
  ScrapeRequest,
  SearchHit,
  SeedFile,
  SeedInput,
  Shape,
  Token,
  TokenRequest,
  Versions,
} from './types.ts';

/** Far less than the server allows, so that no request keeps the database or the Worker busy for long. */
const PAGES_PER_EXPORT_PART = 5000;

/** The HTTP API, for browsers and Node. An error answer throws an `ApiError`. */
export class Client extends Connection {
  createCrawl(
    request: CrawlRequest,
    { file, idempotencyKey }: Pick<Call, 'file' | 'idempotencyKey'> = {},
  ): Promise<Crawl> {
    return this.json('POST', '/v1/crawls', { ...seedCall(request, file), idempotencyKey });
  }

  /** Makes the named crawls agree with these settings, and says what it changed. */
  apply(request: ApplyRequest, query: { dryRun?: boolean } = {}): Promise<ApplyResult> {
    return this.json('POST', '/v1/apply', { json: request, query });
  }

  /** A page that is refused or fails is an answer too, with its `page.reason`. */
  scrape(request: ScrapeRequest): Promise<Scraped> {
    return this.json('POST', '/v1/scrape', { json: request });
  }

  addSeeds(id: string, seeds: SeedInput[], file?: SeedFile): Promise<Crawl> {
    return this.json('POST', `${crawlPath(id)}/seeds`, seedCall({ seeds }, file));
  }

  dropSeeds(id: string, seeds: SeedInput[]): Promise<Crawl> {
    return this.json('DELETE', `${crawlPath(id)}/seeds`, { json: { seeds } });
  }

  listCrawls(query: Paging & { name?: string } = {}): Promise<CrawlList> {
    return this.json('GET', '/v1/crawls', { query });
  }

  /** Every crawl, newest first. */
  async *crawls(query: Paging = {}): AsyncGenerator<Crawl> {
    for await (const list of everyList(query, (next) => this.listCrawls(next))) yield* list.crawls;
  }

  getCrawl(id: string): Promise<Crawl> {
    return this.json('GET', crawlPath(id));
  }

  updateCrawl(id: string, changes: PatchRequest): Promise<Crawl> {
    return this.json('PATCH', crawlPath(id), { json: changes });
  }

  async deleteCrawl(id: string): Promise<void> {
    await this.send('DELETE', crawlPath(id));
  }

  pause(id: string): Promise<Crawl> {
    return this.json('POST', `${crawlPath(id)}/pause`);
  }

  resume(id: string): Promise<Crawl> {
    return this.json('POST', `${crawlPath(id)}/resume`);
  }

  cancel(id: string): Promise<Crawl> {
    return this.json('POST', `${crawlPath(id)}/cancel`);
  }

  /** With `accept`, the round records what the sites now answer, even if it looks like a wall. */
  recrawl(id: string, query: { accept?: boolean } = {}): Promise<Crawl> {
    return this.json('POST', `${crawlPath(id)}/recrawl`, { query });
  }

  listPages(id: string, query: PageQuery = {}): Promise<PageList> {
    return this.json('GET', `${crawlPath(id)}/pages`, { query });
  }

  async *pages(id: string, query: PageQuery = {}): AsyncGenerator<Page> {
    for await (const list of everyList({ limit: 1000, ...query }, (next) => this.listPages(id, next)))
      yield* list.pages;
  }

  /** Every page with its main content. */
  pagesWith<Form extends ContentForm>(
    id: string,
    content: Form,
    query: { indexable?: boolean } = {},
  ): AsyncGenerator<PageWith<Form>> {
    return jsonLinesOf(this.export(id, { ...query, format: 'jsonl', content }));
  }

  /** The failed URLs, each with the link that led to it. */
  async *brokenLinks(id: string, filter: Omit<PageFilter, 'state'> = {}): AsyncGenerator<BrokenLink> {
    let redirects: Redirects | undefined;
    for await (const page of this.pages(id, { ...filter, state: 'failed' })) {
      redirects ??= await indexRedirects(this.pages(id, { state: 'redirected' }));
      yield traceLink(page, redirects, await this.links(id, page.url));
    }
  }

  /** Up to 100 pages that link to a URL. */
  links(id: string, to: string): Promise<Links> {
    return this.json('GET', `${crawlPath(id)}/links`, { query: { to } });
  }

  explain(id: string, url: string): Promise<Explanation> {
    return this.json('GET', `${crawlPath(id)}/explain`, { query: { url } });
  }

  /** Carries out one of the `actions` of an explanation or an alert. */
  async takeAction(id: string, { edit, call }: AdvisedAction): Promise<Crawl> {
    const edited = edit && (await this.updateCrawl(id, edit));
    if (!call) return edited ?? this.getCrawl(id);
    if (call.type === 'resume') return this.resume(id);
    if (call.type === 'recrawl') return this.recrawl(id, { accept: call.accept });
    if (call.type === 'reopen-shape') return this.reopenShape(id, call);
    return call.type === 'refetch' ? this.refetch(id, [call.url]) : this.addSeeds(id, [call.url]);
  }

  /** What a stored page would give under these options. Nothing is changed. */
  preview(id: string, request: PreviewRequest): Promise<Preview> {
    return this.json('POST', `${crawlPath(id)}/preview`, { json: request });
  }

  content(id: string, url: string, format: ContentFormat = 'raw', query: ContentQuery = {}): Promise<Response> {
    return this.send('GET', `${crawlPath(id)}/content`, { query: { ...query, url, format } });
  }

  chunks(id: string, url: string, query: ContentQuery = {}): Promise<Chunk[]> {
    return this.list(`${crawlPath(id)}/content`, 'chunks', { ...query, url, format: 'chunks' });
  }

  /** Newest first. */
  versions(id: string, url: string): Promise<Versions['versions']> {
    return this.list(`${crawlPath(id)}/versions`, 'versions', { url });
  }

  diff(id: string, url: string, query: { from?: number; to?: number } = {}): Promise<Diff> {
    return this.json('GET', `${crawlPath(id)}/diff`, { query: { ...query, url } });
  }

  refetch(id: string, urls: string[]): Promise<Crawl> {
    return this.json('POST', `${crawlPath(id)}/refetch`, { json: { urls } });
  }

  async erase(id: string, url: string): Promise<void> {
    await this.send('DELETE', `${crawlPath(id)}/pages`, { query: { url } });
  }

  /** The bytes of a whole export, which the server sends in parts. */
  async *export(id: string, query: ExportQuery): AsyncGenerator<Uint8Array> {
    let cursor: string | undefined;
    do {
      const part = await this.send('GET', `${crawlPath(id)}/export`, {
        query: { ...query, limit: PAGES_PER_EXPORT_PART, cursor },
      });
      if (part.body) yield* chunksOf(part.body);
      cursor = part.headers.get('next-cursor') ?? undefined;
    } while (cursor);
  }

  listChanges(id: string, query: ChangeQuery & { order?: 'oldest' | 'newest' } = {}): Promise<ChangeList> {
    return this.json('GET', `${crawlPath(id)}/changes`, { query });
  }

  /** The changes so far, oldest first. Returns the cursor to poll from later. */
  async *changes(id: string, query: ChangeQuery = {}): AsyncGenerator<Change, string> {
    for (let { cursor } = query; ; ) {
      const list = await this.listChanges(id, { ...query, cursor });
      yield* list.changes;
      if (!list.hasMore) return list.nextCursor;
      cursor = list.nextCursor;
    }
  }

  search(id: string, q: string, query: { limit?: number; offset?: number } = {}): Promise<SearchHit[]> {
    return this.list(`${crawlPath(id)}/search`, 'results', { ...query, q });
  }

  /** Over every crawl that the token may read, and that has an index. */
  searchAll(q: string, query: { limit?: number; offset?: number } = {}): Promise<CrawlHit[]> {
    return this.list('/v1/search', 'results', { ...query, q });
  }

  shapes(id: string, query: { host?: string; limit?: number } = {}): Promise<Shape[]> {
    return this.list(`${crawlPath(id)}/shapes`, 'shapes', query);
  }

  /** `host` and `shape` are as `shapes` gives them. */
  reopenShape(id: string, { host, shape }: Pick<Shape, 'host' | 'shape'>): Promise<Crawl> {
    return this.json('POST', `${crawlPath(id)}/shapes/reopen`, { json: { host, shape } });
  }

  hosts(id: string, query: { limit?: number } = {}): Promise<CrawlHost[]> {
    return this.list(`${crawlPath(id)}/hosts`, 'hosts', query);
  }

  history(id: string): Promise<Reading[]> {
    return this.list(`${crawlPath(id)}/history`, 'readings');
  }

  deadLetters(id: string): Promise<DeadLetter[]> {
    return this.list(`${crawlPath(id)}/dead-letters`, 'deadLetters');
  }

  host(hostname: string): Promise<HostStatus> {
    return this.json('GET', `/v1/hosts/${encodeURIComponent(hostname)}`);
  }

  check(request: CheckRequest): Promise<CheckResult> {
    return this.json('POST', '/v1/check', { json: request });
  }

  /** The answer's `token` is shown only now. */
  createToken(request: TokenRequest): Promise<NewToken> {
    return this.json('POST', '/v1/tokens', { json: request });
  }

  tokens(): Promise<Token[]> {
    return this.list('/v1/tokens', 'tokens');
  }

  async revokeToken(id: string): Promise<void> {
    await this.send('DELETE', `/v1/tokens/${encodeURIComponent(id)}`);
  }

  /** What this client's token may do. */
  access(): Promise<Principal> {
    return this.json('GET', '/v1/access');
  }

  /** In Prometheus's text format. */
  async metrics(): Promise<string> {
    return (await this.send('GET', '/metrics')).text();
  }

  /** A failed check is an answer too, with `ok: false`. */
  health(): Promise<Health> {
    return this.json('GET', '/healthz', { alsoAccept: 503 });
  }

  openapi(): Promise<Record<string, unknown>> {
    return this.json('GET', '/openapi.json');
  }
}
