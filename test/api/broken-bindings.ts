// The Worker, with one binding missing and another that refuses every call.
import worker from '../../src/worker/worker.ts';
import { guardHandlers } from '../support/worker/guard.ts';

export { Coordinator, Host } from '../support/worker/main.ts';

const refuse = () => {
  throw new Error('the database is on fire');
};

export default guardHandlers({
  ...worker,
  fetch: (request, env, context) =>
    worker.fetch(request, { ...env, BODIES: undefined, SEARCH: { prepare: refuse, batch: refuse } }, context),
});
