import { expect, test } from 'vitest';
import { isPrivateHost } from '../../src/core/url/private-address.ts';

const hosts = (text) => text.trim().split(/\s+/);

test.each(
  hosts(`
    127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1
    240.0.0.1 255.255.255.255 198.18.0.1 2130706433 0x7f.1 300.1.1.1 :: ::1 [::1] [fe80::1] fe80::1%eth0 fd00::1
    ff02::1 [::ffff:7f00:1] ::ffff:10.0.0.1 [::7f00:1] 64:ff9b::a00:1 64:ff9b:1::1 2002:c0a8:101:: 2001:db8::1
    localhost LOCALHOST. app.localhost printer.local db.internal nas.lan tv.home.arpa intranet
  `),
)('%s is private', (host) => expect(isPrivateHost(host)).toBe(true));

test.each(
  hosts(`
    8.8.8.8 172.32.0.1 100.128.0.1 [2606:4700::1111] ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::
    site.test site.example example.com. localhost.example.com city.milan 10.example.com
  `),
)('%s is public', (host) => expect(isPrivateHost(host)).toBe(false));
