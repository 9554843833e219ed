// The one socket that `serve --host` opens. It passes plain requests to a socket of the Worker's own, on loopback.
import { once } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request as requestTo,
  type ServerResponse,
} from 'node:http';
import { type AddressInfo, isIPv6, Socket } from 'node:net';
import { pipeline } from 'node:stream';

/** Headers about one connection, and miniflare's. Content-Length and Transfer-Encoding stay, since Node frames by them. */
const NOT_PASSED = /^(?:connection|keep-alive|upgrade|expect|te|trailer|proxy-.*|mf-.*)$/;
const PLAIN_HOST = /^(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?$/i;
const WILDCARDS: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

export interface FrontDoor {
  /** Where this machine reaches it. */
  url: string;
  close(): Promise<void>;
}

type Done = (error?: Error | null) => void;

/** The Worker may refuse a body and hang up while it is being sent. A failed write would discard the refusal unread. */
class PatientSocket extends Socket {
  override _write(chunk: Buffer, encoding: BufferEncoding, done: Done): void {
    super._write(chunk, encoding, () => done());
  }

  override _writev(chunks: { chunk: Buffer; encoding: BufferEncoding }[], done: Done): void {
    super._writev?.(chunks, () => done());
  }
}

const passed = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !NOT_PASSED.test(name)));

function refuse(response: ServerResponse, status: number, code: string, message: string): void {
  if (response.headersSent) return;
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ error: { code, message } }));
}

function pass(request: IncomingMessage, response: ServerResponse, worker: URL): void {
  const { method, url: target = '' } = request;
  const absolute = /^https?:\/\//i.test(target) ? URL.parse(target) : null;
  const path = absolute ? absolute.pathname + absolute.search : target;
  if (!path.startsWith('/')) {
    refuse(response, 400, 'invalid-request', 'The request must name a path.');
    return;
  }
  const named = absolute?.host ?? request.headers.host ?? '';
  // workerd makes a URL of it, in which a slash would begin the path.
  const host = PLAIN_HOST.test(named) && URL.canParse(`http://${named}`) ? named : 'localhost';
  // A connection for each request, so that no caller's bytes can run into another's.
  const createConnection = (): Socket => new PatientSocket().setNoDelay().connect(Number(worker.port), worker.hostname);
  const onward = requestTo(worker, { method, path, headers: { ...passed(request.headers), host }, createConnection });
  onward.on('response', (answer) => {
    const { 'transfer-encoding': _, ...headers } = passed(answer.headers);
    response.writeHead(answer.statusCode ?? 502, headers).flushHeaders();
    // An answer that breaks off must break off here too, or half an export would look whole.
    pipeline(answer, response, () => undefined);
  });
  onward.on('error', () => refuse(response, 503, 'unavailable', 'The Worker did not answer. Try again.'));
  onward.on('close', () => request.unpipe(onward).resume());
  response.on('close', () => onward.destroy());
  request.pipe(onward);
}

/**
 * Miniflare's entry socket has routes of its own, and the Worker's socket takes CONNECT as a way to call any handler.
 * A Node server with no listener for CONNECT or for upgrades opens no tunnel.
 */
export async function openFrontDoor(host: string, port: number, workerUrl: () => Promise<URL>): Promise<FrontDoor> {
  // A seed file may take long to send. Headers must still come within a minute.
  const options = { requestTimeout: 0, headersTimeout: 60_000, requireHostHeader: false, maxHeaderSize: 128 * 1024 };
  const server = createServer(options, (request, response) => {
    workerUrl()
      .then((worker) => pass(request, response, worker))
      .catch(() => refuse(response, 503, 'unavailable', 'The Worker is not running. Try again.'));
  });
  await once(server.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw explainListenFailure(error, host, port);
  });
  const bound = server.address() as AddressInfo;
  const address = WILDCARDS[bound.address] ?? bound.address;
  return {
    url: `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`,
    async close() {
      const closed = new Promise((done) => server.close(done));
      server.closeAllConnections();
      await closed;
    },
  };
}

export const portInUse = (port: number | undefined): Error =>
  new Error(`port ${port} is in use. Stop what listens there, or choose another port with --port.`);

export function explainListenFailure(error: NodeJS.ErrnoException, host: string, port: number): Error {
  if (error.code === 'EADDRINUSE') return portInUse(port);
  if (error.code === 'EACCES')
    return new Error(`this user may not listen on port ${port}. Choose another with --port.`);
  if (error.syscall === 'getaddrinfo' || ['EADDRNOTAVAIL', 'EAFNOSUPPORT', 'EINVAL'].includes(error.code ?? ''))
    return new Error(`${host} is not an address of this machine. Give --host one that is, or 0.0.0.0 for all of them.`);
  return error;
}
