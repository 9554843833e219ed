import { MESSAGE_VERSION, type Message, type Versioned } from '../../core/crawl/messages.ts';
import { jsonBytes, slicesOf } from '../../core/crawl/slices.ts';

const BATCH_BYTES = 240_000;
/** Makes a batch of small messages stop at the limit of 100. */
const LEAST_WEIGHT = BATCH_BYTES / 100;

export async function send<Body extends Message>(
  queue: Queue<Versioned<Body>>,
  messages: NoInfer<Body>[],
  delaySeconds = 0,
): Promise<void> {
  const weigh = (message: Body): number =>
    messages.length === 1 ? 1 : Math.max(LEAST_WEIGHT, jsonBytes(message) + 120);
  for (const batch of slicesOf(messages, BATCH_BYTES, weigh)) {
    await queue.sendBatch(
      batch.map((message) => ({ body: { ...message, v: MESSAGE_VERSION }, contentType: 'json' })),
      { delaySeconds },
    );
  }
}
