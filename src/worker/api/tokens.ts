import { z } from 'zod';
import { newTokenSchema, principalSchema, tokenRequestSchema, tokenSchema } from '../../core/crawl/tokens.ts';
import { createToken, listTokens, revokeToken } from '../operations/tokens.ts';
import { parse, readJson } from './input.ts';
import { type App, route } from './route.ts';

export function addTokenRoutes(app: App): void {
  const [path, need] = ['/v1/tokens', 'owner'] as const;
  const body = { 'application/json': tokenRequestSchema };
  route(
    app,
    { method: 'post', path, need, summary: 'Make a token', body, status: 201, answer: newTokenSchema },
    async ({ caller, request }) => createToken(caller, parse(tokenRequestSchema, await readJson(request))),
  );
  route(
    app,
    { method: 'get', path, need, summary: 'List tokens', answer: z.object({ tokens: z.array(tokenSchema) }) },
    async ({ caller }) => ({
      tokens: await listTokens(caller),
    }),
  );
  route(
    app,
    { method: 'delete', path: `${path}/{token}`, need, summary: 'Revoke a token, by its id', status: 204 },
    ({ caller, id }) => revokeToken(caller, id),
  );
  route(
    app,
    { method: 'get', path: '/v1/access', need: 'any', summary: 'Read what this token may do', answer: principalSchema },
    async ({ caller }) => caller.principal,
  );
}
