// The Chrome DevTools Protocol over a WebSocket.

interface Incoming {
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: unknown;
  sessionId?: string;
}

interface Call {
  method: string;
  sessionId?: string;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

interface Listener {
  onEvent(method: string, params: unknown, sessionId?: string): void;
  onClose(): void;
}

export class Connection {
  readonly #socket: WebSocket;
  readonly #listener: Listener;
  readonly #calls = new Map<number, Call>();
  #lastId = 0;
  #isClosed = false;

  constructor(socket: WebSocket, listener: Listener) {
    this.#socket = socket;
    this.#listener = listener;
    socket.accept();
    socket.addEventListener('message', ({ data }) => this.#receive(JSON.parse(data as string)));
    socket.addEventListener('close', () => this.close());
    socket.addEventListener('error', () => this.close());
  }

  /** Without `sessionId`, to the browser itself. */
  send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#isClosed) throw new Error('The browser has closed.');
      const id = ++this.#lastId;
      this.#socket.send(JSON.stringify({ id, method, params, sessionId }));
      this.#calls.set(id, { method, sessionId, resolve, reject });
    });
  }

  /** For a command that may come too late to matter, such as the answer to a request that the page has dropped. */
  tell(method: string, params?: object, sessionId?: string): void {
    this.send(method, params, sessionId).catch(() => undefined);
  }

  /** A tab that has gone answers nothing. */
  forget(sessionId: string): void {
    for (const [id, call] of this.#calls)
      if (call.sessionId === sessionId) this.#receive({ id, error: { message: 'the tab has closed' } });
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#listener.onClose();
    for (const id of this.#calls.keys()) this.#receive({ id, error: { message: 'the browser has closed' } });
    if (this.#socket.readyState !== WebSocket.CLOSED) this.#socket.close(1000);
  }

  #receive({ id = 0, result, error, method, params, sessionId }: Incoming): void {
    const call = this.#calls.get(id);
    this.#calls.delete(id);
    if (method) this.#listener.onEvent(method, params, sessionId);
    else if (error) call?.reject(new Error(`${call.method}: ${error.message}`));
    else call?.resolve(result);
  }
}

/** The work's result, or undefined if it takes longer. */
export async function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), ms);
  try {
    return await Promise.race([work, late.promise]);
  } finally {
    clearTimeout(timer);
  }
}
