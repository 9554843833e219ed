// The dashboard's files hold no data, so they need no token.
import files from '../../../generated/dashboard.js';
import type { App } from './route.ts';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
].join('; ');

/** Views live in the fragment, so `/` is the only page. */
export function addDashboard(app: App): void {
  for (const [path, { type, text }] of Object.entries(files)) {
    const headers = {
      'content-type': `${type}; charset=utf-8`,
      // Every other path holds a hash of its content.
      'cache-control': path === '/' ? 'no-cache' : 'public, max-age=31536000, immutable',
      'content-security-policy': POLICY,
      'cross-origin-opener-policy': 'same-origin',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
    };
    app.get(path, () => new Response(text, { headers }));
  }
}
