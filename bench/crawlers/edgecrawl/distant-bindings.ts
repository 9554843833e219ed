// Runs in the Worker of a distant copy, and knows nothing of the Worker that it wraps.

export type Kind = 'database' | 'statement' | 'namespace' | 'stub' | 'plain';
type Method = (...args: unknown[]) => unknown;
type Members = Record<string | symbol, unknown>;
type ObjectClass = new (state: unknown, env: Members) => object;

/** The methods that answer at once when deployed, and the kind of what they answer. Every other is a call. */
const LOCAL: Record<Kind, Record<string, Kind | null>> = {
  database: { prepare: 'statement', withSession: 'database', getBookmark: null },
  statement: { bind: 'statement' },
  namespace: {
    get: 'stub',
    getByName: 'stub',
    jurisdiction: 'namespace',
    idFromName: null,
    idFromString: null,
    newUniqueId: null,
  },
  stub: {},
  plain: {},
};

export class Distance {
  readonly #ms: number;
  readonly #kinds: Record<string, Kind>;
  readonly #envs = new WeakMap<Members, Members>();
  /** What each wrapper stands for, since D1's `batch` takes only its own statements. */
  readonly #reals = new WeakMap<object, unknown>();

  /** `kinds` is by the binding's name. With 0 ms, calls go through the same wrappers and wait for nothing. */
  constructor(ms: number, kinds: Record<string, Kind>) {
    this.#ms = ms;
    this.#kinds = kinds;
  }

  handlers(worker: Record<string, Method>): Record<string, Method> {
    const wrap =
      (name: string): Method =>
      (event, env, context) =>
        worker[name]?.(event, this.#env(env as Members), context);
    return Object.fromEntries(Object.keys(worker).map((name) => [name, wrap(name)]));
  }

  objectClass(Real: ObjectClass): ObjectClass {
    const distant = (env: Members): Members => this.#env(env);
    return class extends Real {
      constructor(state: unknown, env: Members) {
        super(state, distant(env));
      }
    };
  }

  /** The same each time, since a Worker may remember things by binding. */
  #env(env: Members): Members {
    let distant = this.#envs.get(env);
    if (!distant) {
      distant = { ...env };
      for (const [name, kind] of Object.entries(this.#kinds)) distant[name] = this.#wrap(env[name] as Members, kind);
      this.#envs.set(env, distant);
    }
    return distant;
  }

  #wrap(real: Members, kind: Kind): Members {
    const member = (name: string | symbol): unknown => {
      if (typeof name === 'symbol' || name in Object.prototype || typeof real[name] !== 'function') return real[name];
      const call: Method = (...args) => (real[name] as Method)(...args);
      const answers = LOCAL[kind][name];
      if (answers === null) return call;
      if (answers) return (...args: unknown[]) => this.#wrap(call(...args) as Members, answers);
      return async (...args: unknown[]) => {
        if (this.#ms > 0) await new Promise((resolve) => setTimeout(resolve, this.#ms));
        const isBatch = kind === 'database' && name === 'batch';
        return isBatch ? call((args[0] as object[]).map((each) => this.#reals.get(each))) : call(...args);
      };
    };
    const wrapper = new Proxy({}, { get: (_, name) => member(name) });
    this.#reals.set(wrapper, real);
    return wrapper;
  }
}
