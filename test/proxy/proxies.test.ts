import { expect, test } from 'vitest';
import { readProxies } from '../../src/laptop/local/proxies.ts';

const proxyFor = (url: string, env: Record<string, string>) => readProxies(env)?.(new URL(url));

test('each scheme has its variable, in either case, and an empty one is not set', () => {
  expect(readProxies({ HTTP_PROXY: ' ', NO_PROXY: 'a.test' })).toBeNull();
  const env = {
    http_proxy: 'lower.test:1',
    HTTP_PROXY: 'upper.test:1',
    https_proxy: '',
    HTTPS_PROXY: 'https://s.test/',
  };
  expect(proxyFor('http://a.test/', env)).toEqual({ origin: 'http://lower.test:1', variable: 'http_proxy' });
  expect(proxyFor('https://a.test/', env)).toEqual({ origin: 'https://s.test', variable: 'HTTPS_PROXY' });
  expect(proxyFor('https://a.test/', { HTTP_PROXY: 'p.test' })).toBeUndefined();
});

test.for([
  ['me:p%40ss@p.test:1', 'me:p@ss'],
  ['http://CORP\\me:12#a/b@c%@p.test:1/', 'CORP\\me:12#a/b@c%'],
  ['http://token@p.test:1', 'token:'],
])('the login in %s is read, and kept out of the address', ([HTTP_PROXY, login]) => {
  const proxy = proxyFor('http://a.test/', { HTTP_PROXY });
  expect(proxy).toMatchObject({ origin: 'http://p.test:1', authorization: `Basic ${btoa(login)}` });
});

test.for(['socks5://me:secret@p.test:1', 'http://me:secret', 'http://', 'http://p.test/secret.pac'])(
  '%s is refused by the name of its variable',
  (HTTPS_PROXY) => expect(() => readProxies({ HTTPS_PROXY })).toThrow(/^HTTPS_PROXY must name(?!.*secret)/),
);

test('NO_PROXY=* sets aside a proxy that could not be used', () => {
  expect(readProxies({ HTTPS_PROXY: 'socks5://p.test:1', NO_PROXY: '*' })).toBeNull();
});

test.for([
  ['', ['localhost:3000', '127.0.0.1', '[::1]:8080'], ['127.0.0.2', 'a.localhost']],
  ['A.test', ['a.test', 'www.a.test:81', 'a.test.'], ['aa.test', 'a.test.b.test']],
  ['.a.test, *.b.test;bücher.test.', ['a.test', 'x.a.test', 'x.b.test', 'bücher.test'], ['c.test']],
  ['a.test:80 http://b.test:81/', ['a.test', 'b.test:81'], ['a.test:81', 'b.test']],
  ['10.0.0.0/8,192.0.2.1,2', ['10.9.8.7', '192.0.2.1'], ['192.0.2.2', '10.test']],
  ['fd00::/8,[2001:db8::1]:81,2001:db8::2', ['[fd00::5]', '[2001:db8::1]:81', '[2001:db8::2]'], ['[2001:db8::1]']],
  ['a.test,*', ['b.test'], []],
  ['<local>,,', ['intranet:81'], ['a.test', '10.0.0.1', '[fd00::5]']],
  ['10.*;192.168.*', ['10.9.8.7', '192.168.0.1:81'], ['100.0.0.1', '110.0.0.1', '192.169.0.1', '10.a.test']],
  ['172.16.*.*:81 10.*.0.1 *.7', ['172.16.0.1:81', '10.5.0.1', '192.0.2.7'], ['172.16.0.1', '10.5.0.11']],
  ['a.test|192.0.2.*|[FD00:*]', ['a.test', '192.0.2.9', '[fd00::5]'], ['192.0.20.9', '[fd01::5]']],
  ['Wiki*,*-dev.test,*.corp.*', ['wiki2.test', 'a-dev.test', 'a.corp.test'], ['a.wiki.test', 'a-devxtest']],
] as const)('NO_PROXY=%s', ([NO_PROXY, direct, proxied]) => {
  const isDirect = (host: string) => !proxyFor(`http://${host}/`, { HTTP_PROXY: 'p.test', NO_PROXY });
  expect([...direct, ...proxied].filter(isDirect)).toEqual(direct);
});
