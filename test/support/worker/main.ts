// The real Worker under the deployed limits, with faults on request.
import worker, {
  Coordinator as RealCoordinator,
  Host as RealHost,
  Renderer as RealRenderer,
} from '../../../src/worker/worker.ts';
import { guardHandlers, guardObject } from './guard.ts';

export * from '../../../src/worker/worker.ts';
export const Host = guardObject(RealHost);
export const Coordinator = guardObject(RealCoordinator);
export const Renderer = guardObject(RealRenderer);
export default guardHandlers(worker);
