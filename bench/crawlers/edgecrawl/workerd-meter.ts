import { existsSync, readdirSync, readFileSync } from 'node:fs';

const TICKS_A_SECOND = 100;

/** A process's name, and the fields of its `stat` that follow, from the state on. */
function statOf(pid: string): { pid: string; name: string; fields: string[] } | undefined {
  try {
    const [, name = '', rest = ''] = /\((.*)\) (.*)/.exec(readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? [];
    return { pid, name, fields: rest.split(' ') };
  } catch {
    return undefined; // It has just ended.
  }
}

function workerdUnder(ancestor: number): string | undefined {
  if (!existsSync('/proc/self/stat')) return undefined;
  const processes = readdirSync('/proc').flatMap((entry) => (/^\d+$/.test(entry) && statOf(entry)) || []);
  const family = new Set([String(ancestor)]);
  for (const parent of family) for (const { pid, fields } of processes) if (fields[1] === parent) family.add(pid);
  return processes.find(({ pid, name }) => family.has(pid) && name === 'workerd')?.pid;
}

/** Finds the workerd that a server has started, since nothing tells its id. Reads Linux's /proc. */
export class WorkerdMeter {
  readonly #pid: string | undefined;

  constructor(serverPid: number) {
    this.#pid = workerdUnder(serverPid);
  }

  read(): { peakRssMb?: number; cpuSeconds?: number } {
    if (!this.#pid) return {};
    const stat = statOf(this.#pid);
    if (!stat) throw new Error('workerd crashed during the crawl');
    const peakKb = /^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${this.#pid}/status`, 'utf8'))?.[1];
    const [userTicks, systemTicks] = stat.fields.slice(11);
    return {
      peakRssMb: peakKb ? Number(peakKb) / 1024 : undefined,
      cpuSeconds: (Number(userTicks) + Number(systemTicks)) / TICKS_A_SECOND,
    };
  }
}
