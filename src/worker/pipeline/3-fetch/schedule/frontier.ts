import type { Item, Outcome, RobotsHop } from '../../../../core/crawl/messages.ts';
import { levelOf } from '../../../../core/crawl/tiers.ts';
import type { Suspect } from '../../../../core/login/evidence.ts';
import { markersOf } from '../../../../core/traps/markers.ts';

/** A leased URL, and how it has fared so far. */
export interface Task extends Item, Pick<Suspect, 'doubt' | 'isOptional'> {
  lease: number;
  epoch: number;
  /** When it was last requested. */
  at?: number;
  failures?: number;
  lastFailure?: Outcome;
  notBefore?: number;
  /** Where a redirect to another spelling of the same URL led. */
  movedTo?: string;
  /** Requests for it that the object did not survive. */
  crashes?: number;
  /** Set on a request made for another host, which has no lease. */
  errand?: RobotsHop;
}

interface Lane {
  served: number;
  /** Best last, so that taking one is cheap. */
  tasks: Task[];
  /** The best, with its level and place, since every lane is looked at before each request. */
  head: Task | undefined;
  level: number;
  place: number;
}

export const ROBOTS_HOP_SHAPE = 'robots.txt';

/** How far one shape may run ahead of another that has work in hand, on account of being shallower. */
const LEAD = 32;

const places = new WeakMap<Task, number>();

/** Its depth. What may be a view waits behind the pages beside it, which show what it is a view of. */
function placeOf(task: Task): number {
  const place = places.get(task) ?? task.depth + (task.seed || markersOf(task.key ?? task.url).length === 0 ? 0 : 1.5);
  places.set(task, place);
  return place;
}

/** The level of an empty lane. */
const NONE = 1000;

function noteHead(lane: Lane): void {
  lane.head = lane.tasks.at(-1);
  lane.level = lane.head ? levelOf(lane.head.tier) : NONE;
  lane.place = lane.head ? placeOf(lane.head) : 0;
}

/** The order in which one crawl's URLs on a host are requested. */
export class Frontier {
  readonly #lanes = new Map<string, Lane>();
  #retries: Task[] = [];

  add(tasks: Task[]): void {
    this.#retries.push(...tasks.filter(({ failures }) => failures));
    for (const [shape, own] of Map.groupBy(
      tasks.filter(({ failures }) => !failures),
      (task) => task.shape,
    )) {
      const lane = this.#lanes.get(shape) ?? { served: 0, tasks: [], head: undefined, level: NONE, place: 0 };
      this.#lanes.set(shape, lane);
      lane.tasks = [...own.reverse(), ...lane.tasks].sort(
        (a, b) => levelOf(b.tier) - levelOf(a.tier) || placeOf(b) - placeOf(a),
      );
      noteHead(lane);
    }
  }

  /** Puts a task back at the head of its lane, but behind one that has looked signed out. */
  addFirst(task: Task): void {
    const lane = this.#lanes.get(task.shape);
    if (!lane || task.failures) this.add([task]);
    else if (lane.tasks.at(-1)?.doubt) lane.tasks.splice(-1, 0, task);
    else lane.tasks.push(task);
    if (lane) noteHead(lane);
  }

  /** Moves a waiting task behind all that are untried, as a retry is. */
  putLast(task: Task): void {
    if (this.takeAll((each) => each === task).length === 0) return;
    task.failures ??= 1;
    this.#retries.push(task);
  }

  /** The task to request next. It may be a retry that is not yet due, if there is nothing else. */
  peek(now: number): Task | undefined {
    // Our own work may be waiting for a robots.txt hop on the very host that waits for this one.
    const hop = this.#lanes.get(ROBOTS_HOP_SHAPE)?.tasks.at(-1);
    if (hop) return hop;
    const fresh = this.#bestFresh();
    let retry: Task | undefined;
    const dueAt = (task: Task): number => Math.max(now, task.notBefore ?? 0);
    for (const task of this.#retries)
      if (!retry || (dueAt(task) - dueAt(retry) || levelOf(task.tier) - levelOf(retry.tier)) < 0) retry = task;
    if (!fresh || !retry) return fresh ?? retry;
    return dueAt(retry) === now && levelOf(retry.tier) < levelOf(fresh.tier) ? retry : fresh;
  }

  /** An untried task from anywhere, for a host that keeps failing: the fault may lie in one section only. */
  sample(turn: number): Task | undefined {
    const lanes = [...this.#lanes.values()].filter(({ tasks }) => tasks.length > 0);
    const tasks = lanes[turn % lanes.length]?.tasks;
    // Multiples of the golden ratio spread evenly over any range.
    return tasks?.[Math.floor(((turn * 0.618034) % 1) * tasks.length)];
  }

  take(task: Task): void {
    const lane = this.#lanes.get(task.shape);
    const tasks = task.failures || !lane ? this.#retries : lane.tasks;
    tasks.splice(tasks.lastIndexOf(task), 1);
    if (!lane) return;
    lane.served++;
    noteHead(lane);
  }

  takeAll(matches: (task: Task) => boolean): Task[] {
    const taken: Task[] = [];
    const keep = (task: Task): boolean => !matches(task) || !taken.push(task);
    this.#retries = this.#retries.filter(keep);
    for (const lane of this.#lanes.values()) {
      lane.tasks = lane.tasks.filter(keep);
      noteHead(lane);
    }
    return taken;
  }

  #bestFresh(): Task | undefined {
    let level = NONE;
    let leastServed = 0;
    for (const lane of this.#lanes.values()) {
      // Only the page that looked signed out can show that a new sign-in has helped.
      if (lane.head?.doubt) return lane.head;
      if (lane.level > level) continue;
      leastServed = lane.level < level ? lane.served : Math.min(leastServed, lane.served);
      level = lane.level;
    }
    let best: Lane | undefined;
    for (const lane of this.#lanes.values()) {
      if (lane.level > level || lane.served > leastServed + LEAD) continue;
      if (!best || (lane.place - best.place || lane.served - best.served) < 0) best = lane;
    }
    return best?.head;
  }
}
