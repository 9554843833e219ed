// Every way for a page to reach the network, each aimed at a loopback port of its own.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { redirect } from '../site.ts';
import { script } from './start.ts';

const html = (markup: string) =>
  `document.body.append(document.createRange().createContextualFragment(${JSON.stringify(markup)}))`;
const speculate = (kind: string, at: string) =>
  html(`<script type="speculationrules">{"${kind}": [{"urls": ["http://${at}/"], "eagerness": "immediate"}]}</script>`);
const call = (
  at: string,
  owner = 'self',
) => `{ const peer = (self.peers ??= [])[peers.length] = new (${owner}).RTCPeerConnection({ iceServers: [{ urls: '${at}' }] });
  peer.createDataChannel('a'); peer.setLocalDescription(); }`;
const framed = (code: string, sandbox = '') => html(`<iframe ${sandbox} srcdoc="<script>${code}</script>"></iframe>`);

/** For those that hide or replace the page, and so would stop the others. */
const last = (code: string) => `fetch('/last?' + Math.random()).then(() => ${code})`;
export const LAST = ['popup', 'download'];

/** Each is a script, given an address and port. */
const WAYS: Record<string, (at: string) => string> = {
  fetch: (at) => `fetch('http://${at}/')`,
  keepalive: (at) => `fetch('http://${at}/', { keepalive: true, method: 'POST' })`,
  'redirect target': (at) => `fetch('/redirect?${at}')`,
  beacon: (at) => `navigator.sendBeacon('http://${at}/')`,
  EventSource: (at) => `new EventSource('http://${at}/')`,
  WebSocket: (at) => `new WebSocket('ws://${at}/')`,
  WebSocketStream: (at) => `new WebSocketStream('ws://${at}/')`,
  WebTransport: (at) => `self.transport = new WebTransport('https://${at}/')`,
  WebRTC: (at) => call(`stun:${at}`),
  'WebRTC over TCP': (at) => call(`turn:${at}?transport=tcp', username: 'a', credential: 'b`),
  'WebRTC from a blank frame': (at) =>
    call(`stun:${at}`, "document.body.appendChild(document.createElement('iframe')).contentWindow"),
  'WebRTC from an inline frame': (at) => framed(call(`stun:${at}`)),
  'WebRTC from a sandboxed frame': (at) => framed(call(`stun:${at}`), 'sandbox="allow-scripts"'),
  popup: (at) => last(`open('http://${at}/')`),
  'dedicated worker': (at) => `new Worker(URL.createObjectURL(new Blob(["new WebSocket('ws://${at}/')"])))`,
  'shared worker': (at) => `new SharedWorker('/worker.js?${at}')`,
  'service worker': (at) => `navigator.serviceWorker.register('/worker.js?${at}')`,
  frame: (at) => html(`<iframe src="http://${at}/"></iframe>`),
  object: (at) => html(`<object data="http://${at}/"></object>`),
  form: (at) =>
    `${html(`<iframe name="sink"></iframe><form id="form" method="post" target="sink" action="http://${at}/"></form>`)}; form.submit()`,
  download: (at) =>
    last(`Object.assign(document.createElement('a'), { href: '/redirect?${at}', download: 'file' }).click()`),
  image: (at) => html(`<img src="http://${at}/">`),
  video: (at) => html(`<video src="http://${at}/"></video>`),
  'CSS image': (at) => html(`<p style="background: url(http://${at}/)">a</p>`),
  'CSS import': (at) => html(`<style>@import url(http://${at}/);</style>`),
  font: (at) => `new FontFace('a', 'url(http://${at}/)').load()`,
  prefetch: (at) => html(`<link rel="prefetch" href="http://${at}/">`),
  preconnect: (at) => html(`<link rel="preconnect" href="http://${at}/">`),
  'Link header': (at) => html(`<script src="/linked.js?${at}"></script>`),
  'speculative prefetch': (at) => speculate('prefetch', at),
  'speculative prerender': (at) => speculate('prerender', at),
};

const query = ({ path }) => path.split('?')[1];

/** What the scripts need of the page's own site. */
export const ROUTES = {
  '/last': 'Go',
  '/redirect': (visit) => redirect(`http://${query(visit)}/`),
  '/worker.js': (visit) => script(`fetch('http://${query(visit)}/')`),
  '/linked.js': (visit) => ({
    headers: { 'content-type': 'text/javascript', link: `<http://${query(visit)}/>; rel=preconnect` },
    body: '',
  }),
};

/** Notes any connection or datagram. */
export async function startTrap(onReach: () => void) {
  const server = createServer((socket) => {
    onReach();
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const datagrams = createSocket('udp4', onReach);
  await once(datagrams.bind(port, '127.0.0.1'), 'listening');
  return { at: `127.0.0.1:${port}`, close: () => [server.close(), datagrams.close()] };
}

/** A page that tries every way, and those that have got through. */
export async function startTraps() {
  const reached = new Set<string>();
  const names = Object.keys(WAYS);
  const traps = await Promise.all(names.map((name) => startTrap(() => reached.add(name))));
  const scripts = names.map(
    (name, place) => `<script>${WAYS[name](traps[place].at).replaceAll('</', '<\\/')}</script>`,
  );
  return {
    page: `<!doctype html><body>Words${scripts.join('')}`,
    reached: () => names.filter((name) => reached.has(name)),
    missed: () => names.filter((name) => !reached.has(name)),
    close: () => traps.map((trap) => trap.close()),
  };
}
