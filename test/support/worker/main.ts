// The real Worker under the deployed limits, with faults on request.
import worker, { Host as RealHost } from '../../../src/worker/main.ts';
import { guardHandlers, guardObject } from './guard.ts';

export * from '../../../src/worker/main.ts';
export const Host = guardObject(RealHost);
export default guardHandlers(worker);
