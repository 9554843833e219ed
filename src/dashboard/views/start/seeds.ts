// Typed URLs and files, on their way to the API.
import { ApiError, type Crawl, type CrawlRequest, type SeedFile } from '../../../client/index.ts';
import { api } from '../../state/session.ts';

export interface Seeds {
  text: string;
  files: File[];
}

type Rejected = NonNullable<Crawl['rejected']>;

interface Source {
  name: string | null;
  file: SeedFile;
}

const REFUSALS = new Set(['invalid-request', 'too-large', 'unsupported-type']);

/** A browser refuses to read a file that was saved again after it was chosen. */
const isReadable = (file: File): Promise<boolean> =>
  file
    .slice(0, 1)
    .arrayBuffer()
    .then(
      () => true,
      () => false,
    );

/** Typed text goes as a file too, so that it may hold comments or columns, and a fault has a line number. */
async function sourcesOf({ text, files }: Seeds): Promise<Source[]> {
  const checks = await Promise.all(files.map(isReadable));
  const readable = files.filter((_, place) => checks[place]);
  // One that was chosen again takes the place of its former self.
  const changed = files.find(({ name }) => !readable.some((each) => each.name === name));
  if (changed) throw new Error(`The file ${changed.name} has changed or moved since you chose it. Choose it again.`);
  const sources = readable.map(
    (content): Source => ({
      name: content.name,
      file: { type: /\.[ct]sv$/i.test(content.name) ? 'text/csv' : 'text/plain', content },
    }),
  );
  const isTyped = text.trim() !== '' || files.length === 0;
  return isTyped ? [{ name: null, file: { type: 'text/plain', content: text } }, ...sources] : sources;
}

/**
 * Each file has its own charset and columns, so each is a request. As with seeds, the bad ones are reported and the rest
 * run. After a lost answer it can all be sent again.
 */
export async function startWith(
  seeds: Seeds,
  request: CrawlRequest,
  idempotencyKey: string,
): Promise<{ id: string; rejected: Rejected }> {
  let id: string | undefined;
  let firstRefusal: ApiError | undefined;
  const rejected: Rejected = [];
  for (const { name, file } of await sourcesOf(seeds)) {
    try {
      const crawl = await (id ? api().addSeeds(id, [], file) : api().createCrawl(request, { file, idempotencyKey }));
      id = crawl.id;
      for (const each of crawl.rejected ?? [])
        rejected.push(name ? { ...each, message: `${name}, ${each.message}` } : each);
    } catch (error) {
      if (!(error instanceof ApiError && REFUSALS.has(error.code))) throw error;
      const { status, code, message } = error;
      firstRefusal ??= name
        ? new ApiError(
            status,
            code,
            message.replace(/^seeds:/, () => `The file ${name}:`),
          )
        : error;
      rejected.unshift({ seed: name ?? 'URLs', message: `was left out: ${message.replace(/^seeds: /, '')}` });
    }
  }
  if (!id) throw firstRefusal;
  return { id, rejected };
}
