// Lets another process have workerd held still for a moment. The server does the holding, so it goes on if that process dies.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { listenOnLoopback } from './loopback.ts';

const LONGEST_HOLD_MS = 15_000;
const KEPT = 'kept';

export interface HoldAddress {
  port: number;
  key: string;
}

/** `stopped` resolves once nothing runs. `resume` answers whether nothing has run since. */
export type Suspend = () => { stopped: Promise<void>; resume(): boolean };

/** The hold ended early, or never began. */
export class HoldError extends Error {}

/** A hold lasts from the answer's headers to the end of the request's body. */
export async function serveHolds(suspend: Suspend): Promise<{ address: HoldAddress; close(): void }> {
  const key = randomUUID();
  let isHolding = false;
  async function hold(asked: IncomingMessage, response: ServerResponse): Promise<void> {
    isHolding = true;
    const { stopped, resume } = suspend();
    const timer = setTimeout(() => asked.destroy(), LONGEST_HOLD_MS);
    let wasStill = false;
    try {
      await stopped;
      response.flushHeaders();
      await text(asked);
    } finally {
      clearTimeout(timer);
      wasStill = resume();
      isHolding = false;
    }
    response.end(wasStill ? KEPT : '');
  }
  const server = createServer((asked, response) => {
    if (asked.headers.authorization !== key) response.writeHead(404).end();
    else if (isHolding) response.writeHead(409).end();
    else hold(asked, response).catch(() => response.destroy());
  });
  return {
    address: { port: await listenOnLoopback(server.unref()), key },
    close: () => server.close().closeAllConnections(),
  };
}

/** Runs `task` while the server is held still. Throws `HoldError` unless it was for all that time. */
export async function whileHeld({ port, key }: HoldAddress, task: () => void): Promise<void> {
  const fail = (cause: unknown): never => {
    throw new HoldError(`the server did not hold still: ${cause instanceof Error ? cause.message : cause}`);
  };
  const asking = request({ host: '127.0.0.1', port, method: 'POST', headers: { authorization: key }, agent: false });
  asking.on('error', () => undefined);
  asking.setTimeout(2 * LONGEST_HOLD_MS, () => asking.destroy(new Error('it does not answer')));
  asking.flushHeaders();
  try {
    const [answer] = (await once(asking, 'response').catch(fail)) as [IncomingMessage];
    if (answer.statusCode !== 200) fail(answer.statusCode === 409 ? 'another backup holds it' : 'it refused');
    task();
    asking.end();
    if ((await text(answer).catch(() => '')) !== KEPT)
      fail(`it waits only ${LONGEST_HOLD_MS / 1000} s, or it was restarted`);
  } finally {
    asking.destroy();
  }
}
