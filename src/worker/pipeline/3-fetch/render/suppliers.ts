// Other hosts that have served a crawl's scripts and data. D1 does not know them, so the page's host passes a deletion on.

import { signalLater } from '../../2-dispatch/signal.ts';
import type { HostContext } from '../context.ts';
import type { Job } from '../schedule/job.ts';

export function noteSupplier({ storage }: HostContext, job: Job, object: string): void {
  const name = `${job.snapshot.crawl} ${object}`;
  if (!job.isForgotten && object !== job.object && !storage.read('supplier', name))
    storage.write('supplier', name, true);
}

/** Call it before the crawl is forgotten here, so that a send that fails is made again. */
export async function tellSuppliers(host: HostContext, crawl: string): Promise<void> {
  const objects = host.storage.names('supplier', `${crawl} `).map((name) => name.slice(crawl.length + 1));
  if (objects.length > 0) await signalLater(host, crawl, objects);
}
