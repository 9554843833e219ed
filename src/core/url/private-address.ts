import ipaddr from 'ipaddr.js';

const PRIVATE_NAME = /(?:^|\.)(?:localhost|localdomain|local|internal|lan|home\.arpa)$/;
const ENDS_IN_NUMBER = /(?:^|\.)(?:\d+|0x[\da-f]*)$/;
const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR('2000::/3');
/** IPv6 ranges that carry an IPv4 address, with the byte at which it starts: mapped, NAT64 and 6to4. */
const IPV4_CARRIERS = [
  { range: ipaddr.IPv6.parseCIDR('::ffff:0:0/96'), offset: 12 },
  { range: ipaddr.IPv6.parseCIDR('64:ff9b::/96'), offset: 12 },
  { range: ipaddr.IPv6.parseCIDR('2002::/16'), offset: 2 },
];

function isPublicIpv6(address: ipaddr.IPv6): boolean {
  const carrier = IPV4_CARRIERS.find(({ range }) => address.match(range));
  if (carrier === undefined) return address.match(GLOBAL_UNICAST) && address.range() === 'unicast';
  return new ipaddr.IPv4(address.toByteArray().slice(carrier.offset, carrier.offset + 4)).range() === 'unicast';
}

/** Whether a name or literal address lies outside the public internet. A malformed address counts as private. */
export function isPrivateHost(hostnameOrAddress: string): boolean {
  const host = hostnameOrAddress.toLowerCase().replace(/^\[|\]$|\.$/g, '');
  if (host.includes(':')) return !ipaddr.IPv6.isValid(host) || !isPublicIpv6(ipaddr.IPv6.parse(host));
  if (ENDS_IN_NUMBER.test(host)) return !ipaddr.IPv4.isValid(host) || ipaddr.IPv4.parse(host).range() !== 'unicast';
  return !host.includes('.') || PRIVATE_NAME.test(host);
}
