// Tokens for colleagues and agents, as the API takes and shows them.
import { z } from 'zod';
import { labelSchema } from './options.ts';

const MAX_CRAWLS_A_TOKEN = 100;

const access = z.enum(['read', 'write']);

export const tokenRequestSchema = z.strictObject({
  name: labelSchema.describe('Whose it is.'),
  access,
  crawls: z
    .array(z.string().min(1).max(100))
    .min(1, 'must hold a crawl. Leave it out for all of them')
    .max(MAX_CRAWLS_A_TOKEN)
    .nullish()
    .describe('Ids or names. Without it, all crawls, later ones too.'),
});
export type TokenRequest = z.input<typeof tokenRequestSchema>;

const grant = { access, crawls: z.array(z.string()).nullable().describe('Null for all of them.') };

export const tokenSchema = z
  .object({ id: z.string(), name: z.string(), ...grant, createdAt: z.iso.datetime() })
  .meta({ id: 'Token' });
export type Token = z.infer<typeof tokenSchema>;

export const newTokenSchema = z.object({ ...tokenSchema.shape, token: z.string().describe('It is shown only now.') });
export type NewToken = z.infer<typeof newTokenSchema>;

export const principalSchema = z.object({ ...grant, isOwner: z.boolean().describe('It is EDGECRAWL_TOKEN.') });
export type Principal = z.infer<typeof principalSchema>;
