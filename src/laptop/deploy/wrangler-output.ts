import { z } from 'zod';

export interface Deployment {
  name: string;
  /** True if the name is not the one in wrangler.toml. */
  isRenamed: boolean;
  /** Missing if no route gives the Worker a whole host. */
  url?: string;
}

/** A deploy that the user called off ends with status 0 and a null version, which this does not match. */
const deployRecord = z.object({
  type: z.literal('deploy'),
  version_id: z.string(),
  worker_name: z.string(),
  worker_name_overridden: z.boolean().default(false),
  targets: z.array(z.string()).default([]),
});

const secretList = z.array(z.object({ name: z.string() }));

/** Reads the JSON lines that wrangler writes to WRANGLER_OUTPUT_FILE_PATH. */
export function deploymentIn(lines: string): Deployment | undefined {
  const record = lines
    .split('\n')
    .map((line) => deployRecord.safeParse(parseJson(line)).data)
    .findLast(Boolean);
  if (!record) return undefined;
  const url = record.targets.map(addressOf).find(Boolean);
  return { name: record.worker_name, isRenamed: record.worker_name_overridden, url };
}

/** Targets are prose: `https://a.b.workers.dev`, `a.example (custom domain)`, `a.example/*`, `schedule: …` and more. */
function addressOf(target: string): string | undefined {
  const [, scheme = 'https://', host] = /^(https?:\/\/)?((?:[\w-]+\.)+[\w-]+)(?:\/\*)?(?: \(.*)?$/.exec(target) ?? [];
  return host && scheme + host;
}

/** Reads `wrangler secret list`, which may print notices around the list. */
export function secretNamesIn(output: string): string[] | undefined {
  const [list = ''] = /^\[\]$|^\[$[\s\S]*^\]$/m.exec(output) ?? [];
  return secretList.safeParse(parseJson(list)).data?.map(({ name }) => name);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
