import { z } from 'zod';
import { RequestError } from '../../core/crawl/errors.ts';
import { DIRECTORY_PATH, signDirectory } from '../../core/url/signature.ts';
import { signingKeyOf } from '../platform/signing.ts';
import type { App } from './route.ts';

const MEDIA_TYPE = 'application/http-message-signatures-directory+json';

export function addKeyDirectory(app: App): void {
  const schema = z.object({ keys: z.array(z.record(z.string(), z.string())) });
  app.openAPIRegistry.registerPath({
    method: 'get',
    path: DIRECTORY_PATH,
    summary: 'Read the public key that requests are signed with',
    responses: {
      200: { description: 'The key', content: { [MEDIA_TYPE]: { schema } } },
      404: { description: 'There is none' },
    },
  });
  app.get(DIRECTORY_PATH, ({ env, req }) => {
    const key = signingKeyOf(env);
    if (!key) throw new RequestError('not-found', 'This Worker has no SIGNING_KEY, and does not sign its requests.');
    // A copy must not outlive the signature that comes with it.
    const headers = {
      'content-type': MEDIA_TYPE,
      'cache-control': 'max-age=60',
      ...signDirectory(key, req.url, Date.now()),
    };
    return new Response(JSON.stringify({ keys: [key.public] }), { headers });
  });
}
