// Decides which calls fail. A seed fixes the dice, but not the order in which calls come to roll them.
import { invocations, rowBytesOf } from './limits.ts';
import { type Fault, type Plan, type Report, type Service, seededRandom } from './protocol.ts';

/** By plan name, hostname and crawl id, so that crawls side by side each suffer their own. */
const saboteurs = new Map<string, Saboteur>();
export const struck: Report['struck'] = {};

export class Saboteur {
  plan: Plan;
  readonly random: () => number;

  constructor(plan: Plan) {
    this.plan = plan;
    this.random = seededRandom(plan.seed ?? 1);
    struck[plan.name] = {};
  }

  strikes(fault: Fault, what = ''): boolean {
    const { rates, only } = this.plan;
    if ((only && !only.includes(what)) || this.random() >= (rates?.[fault] ?? 0)) return false;
    this.#count(fault);
    return true;
  }

  refuseIfPoisoned(values: unknown[], binding: string): void {
    const { refuse } = this.plan;
    if (!refuse || refuse.times === 0) return;
    if ((refuse.binding ?? binding) !== binding || rowBytesOf(values) <= (refuse.overBytes ?? 0)) return;
    if (!values.some((value) => typeof value === 'string' && value.includes(refuse.text))) return;
    if (refuse.times) refuse.times--;
    this.#count('refused');
    throw new Error(refuse.error);
  }

  #count(fault: Fault | 'refused'): void {
    const counts = struck[this.plan.name];
    counts[fault] = (counts[fault] ?? 0) + 1;
  }
}

/** A plan with a known name replaces the one before, for the crawls that it already has. */
export function setPlan(plan: Plan): void {
  const saboteur = saboteurs.get(plan.name) ?? new Saboteur(plan);
  saboteur.plan = plan;
  for (const name of [plan.name, ...(plan.hosts ?? [])]) saboteurs.set(name, saboteur);
}

/** Puts a crawl under the plan that the current request names, if it names one. */
export function enrol(crawl: string | undefined): void {
  const saboteur = saboteurs.get(invocations.getStore()?.plan ?? '');
  if (saboteur && crawl) saboteurs.set(crawl, saboteur);
}

/** `clues` are a call's values. SQL parameters, R2 keys and run ids begin with a crawl's id; messages and orders hold it. */
export function saboteurOf(clues: unknown[]): Saboteur | undefined {
  if (saboteurs.size === 0) return undefined;
  for (const clue of [...clues.flat(), invocations.getStore()?.plan]) {
    const text = clue?.crawl ?? clue;
    const found = typeof text === 'string' && saboteurs.get(text.slice(0, 100).split(/[ /]/)[0]);
    if (found) return found;
  }
  return undefined;
}

const ERRORS: Record<Service, string> = {
  d1: 'D1_ERROR: Network connection lost.',
  r2: 'We encountered an internal error. Please try again. (10001)',
  queue: 'Queue sendBatch failed: Internal Server Error',
  host: 'Network connection lost.',
};

export async function unreliably<Value>(
  saboteur: Saboteur | undefined,
  service: Service,
  method: string,
  call: () => Promise<Value>,
): Promise<Value> {
  if (!saboteur) return call();
  const failure = () => Object.assign(new Error(ERRORS[service]), { retryable: saboteur.random() < 0.5 });
  if (saboteur.strikes(`${service}.before`, method)) throw failure();
  const value = await call();
  if (saboteur.strikes(`${service}.after`, method)) throw failure();
  return value;
}

/** What a queue makes of one message: nothing, itself, itself later, or two of it. */
export function mishandle(message: MessageSendRequest): MessageSendRequest[] {
  const saboteur = saboteurOf([message.body]);
  const type = message.body?.type;
  if (!saboteur) return [message];
  if (saboteur.strikes('message.drop', type)) return [];
  const copies = saboteur.strikes('message.repeat', type) ? [message, message] : [message];
  return copies.map((copy) =>
    saboteur.strikes('message.delay', type) ? { ...copy, delaySeconds: 1 + Math.floor(saboteur.random() * 2) } : copy,
  );
}

/** Moves some of a batch's messages to its front, last first. */
export function reorder(messages: readonly Message[]): Message[] {
  const ordered: Message[] = [];
  for (const message of messages) {
    if (ordered.length > 0 && saboteurOf([message.body])?.strikes('message.reorder')) ordered.unshift(message);
    else ordered.push(message);
  }
  return ordered;
}
