import { cost } from './cost.ts';
import { distant } from './distant.ts';
import { hosts } from './hosts.ts';
import { manual } from './manual.ts';
import { polite } from './polite.ts';
import { render } from './render.ts';
import { revisits } from './revisits.ts';
import { scale } from './scale.ts';
import { search } from './search.ts';
import type { Workload } from './workload.ts';

export const WORKLOADS: Workload[] = [hosts, manual, polite, scale, search, distant, cost, render, revisits];
