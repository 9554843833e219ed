import worker from '../support/worker/main.ts';

export * from '../support/worker/main.ts';
export default {
  ...worker,
  fetch: (request, env, context) => worker.fetch(request, { ...env, EDGECRAWL_TOKEN: '  ' }, context),
};
