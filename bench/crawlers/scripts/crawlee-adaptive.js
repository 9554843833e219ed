// One crawl by Crawlee's AdaptivePlaywrightCrawler. ../peer.ts says what goes in and comes out; a body is a page's text.
import { openSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';

const { seeds, concurrency, packages, executablePath } = JSON.parse(process.argv[2]);
const { AdaptivePlaywrightCrawler, Configuration, log, LogLevel } = createRequire(`${packages}/`)(
  '@crawlee/playwright',
);

log.setLevel(LogLevel.OFF);
const crawler = new AdaptivePlaywrightCrawler(
  {
    minConcurrency: concurrency,
    maxConcurrency: concurrency,
    autoscaledPoolOptions: { desiredConcurrency: concurrency, maybeRunIntervalSecs: 0.05 },
    respectRobotsTxtFile: true,
    launchContext: {
      launchOptions: { executablePath, args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*'] },
    },
    browserPoolOptions: { useFingerprints: false },
    async requestHandler({ request, waitForSelector, querySelector, pushData, enqueueLinks }) {
      // Without a browser this throws on an empty shell, and Crawlee then renders the page.
      await waitForSelector('main');
      const main = await querySelector('main');
      await pushData({ url: request.url, text: main.text() });
      await enqueueLinks();
    },
  },
  new Configuration({ persistStorage: false }),
);
let lastPageAt;
const requestQueue = await crawler.getRequestQueue();
const markHandled = requestQueue.markRequestHandled.bind(requestQueue);
requestQueue.markRequestHandled = (request) =>
  markHandled(request).finally(() => {
    lastPageAt = Date.now();
  });
await crawler.run(seeds);
// Closing the browser is not charged to it.
console.log(`ended at ${lastPageAt}`);

const files = { rows: openSync('rows.jsonl', 'w'), bodies: openSync('bodies', 'w') };
let storedBytes = 0;
for (const { url, text } of (await crawler.getData()).items) {
  const range = [storedBytes, storedBytes + writeSync(files.bodies, text)];
  storedBytes = range[1];
  writeSync(files.rows, `${JSON.stringify({ url, range })}\n`);
}
