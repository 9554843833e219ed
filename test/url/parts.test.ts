import { expect, test } from 'vitest';
import {
  authorityOf,
  hostnameOf,
  originOf,
  pathAndQueryOf,
  registrableDomainOf,
  siteOf,
} from '../../src/core/url/parts.ts';

test.each([
  ['http://a/', 'a', 'a'],
  ['https://www.site.test:8443/a:b?c=/d', 'site.test', 'site.test:8443'],
  ['http://www.com/a:b', 'www.com', 'www.com'],
  ['http://www.co.uk/', 'www.co.uk', 'www.co.uk'],
  ['http://www2.site.test/', 'www2.site.test', 'www2.site.test'],
  ['http://[::1]:81/', '[::1]', '[::1]:81'],
])('the parts of %s', (url, site, authority) => {
  const { hostname, origin, pathname, search } = new URL(url);
  const parts = [hostnameOf, originOf, pathAndQueryOf, siteOf, authorityOf].map((partOf) => partOf(url));
  expect(parts).toEqual([hostname, origin, pathname + search, site, authority]);
});

test.each([
  ['a.b.example.co.uk', 'example.co.uk'],
  ['docs.project.github.io', 'project.github.io'],
  ['a.site.test', 'site.test'],
  ['localhost', 'localhost'],
  ['127.0.0.1', '127.0.0.1'],
  ['[::1]', '[::1]'],
])('the domain of %s is %s', (hostname, domain) => expect(registrableDomainOf(hostname)).toBe(domain));
