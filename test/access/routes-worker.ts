// The real Worker, which also tells its router's whole table.
import { app } from '../../src/worker/api/app.ts';

app.get('/every-route', (c) => c.json(app.routes.map(({ method, path }) => `${method} ${path}`)));

export * from '../support/worker/main.ts';
export { default } from '../support/worker/main.ts';
