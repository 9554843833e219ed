// What keeps a page from reaching the network by a way that interception does not see. None of it needs a flag.

/** Browser Run's own block on HTTP and HTTPS. */
export const GUARDRAILS = { allowedDomains: [] };

/** Nothing can listen on port 0, so every connection fails: preconnects and speculative loads too. */
export const DEAD_PROXY = { proxyServer: 'http://127.0.0.1:0', proxyBypassList: '<-loopback>' };

const CONTENT_POLICY = [
  // No popups, dialogs, downloads or forms.
  'sandbox allow-scripts allow-same-origin',
  // No WebSockets.
  'connect-src http: https: data: blob:',
  'img-src data: blob:',
  'font-src data:',
  ...['media', 'frame', 'object', 'worker', 'manifest'].map((kind) => `${kind}-src 'none'`),
].join('; ');

export const PAGE_HEADERS: Record<string, string> = {
  'content-security-policy': CONTENT_POLICY,
  // From Chrome 152. Only this stops WebRTC in a sandboxed frame, whose process the script below does not reach.
  'connection-allowlist': '("*://*:*"); webrtc=block; redirects=allow',
  'x-dns-prefetch-control': 'off',
};

/** Runs before the page's scripts. These use UDP, which the content policy does not cover. */
export const REMOVE_SOCKETS = `
for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport']) delete globalThis[name];
// Older sites set this first of all, and in a sandbox that would throw.
Object.defineProperty(Document.prototype, 'domain', { set() {} });`;

/** Response headers that would have the browser connect somewhere. */
export const REACHES_OUT = /^(?:link|alt-svc|speculation-rules|nel|report-to|reporting-endpoints)$/i;
