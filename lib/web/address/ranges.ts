import { isIP, isIPv4 } from 'node:net';
import ipaddr from 'ipaddr.js';

export type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type Cidr = [address: Address, prefixBits: number];

export interface SpecialRange {
  /** Reads after "is". */
  description: string;
  /**
   * `private`: by `--allow-private`, or by any `--allow-cidr` that holds the address. `named`: only by an
   * `--allow-cidr` no wider than this range, so that a careless `0.0.0.0/0` does not hand out cloud credentials.
   */
  opens: 'private' | 'named';
  cidr: Cidr;
}

function ranges(description: string, opens: SpecialRange['opens'], cidrs: string): SpecialRange[] {
  return cidrs.split(/\s+/).map((cidr) => ({ description, opens, cidr: ipaddr.parseCIDR(cidr) }));
}

/** From IANA's special-purpose registries and the clouds' manuals. The first that holds an address describes it. */
const SPECIAL_RANGES = [
  ...ranges(
    'a cloud metadata address',
    'named',
    `169.254.169.254/32 169.254.170.0/24 100.100.100.200/32 168.63.129.16/32 192.0.0.192/32
     fd00:ec2::/32 fd20:ce::254/128`,
  ),
  ...ranges('a link-local address', 'named', '169.254.0.0/16 fe80::/10'),
  ...ranges('a loopback address', 'private', '127.0.0.0/8 ::1/128'),
  ...ranges(
    'a private address',
    'private',
    '10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 198.18.0.0/15 fc00::/7 fec0::/10',
  ),
  ...ranges('a multicast address', 'named', '224.0.0.0/4 ff00::/8'),
  ...ranges('a tunnelled or translated address', 'named', '64:ff9b::/96 64:ff9b:1::/48 2001::/32 2002::/16'),
  // The last three are all of IPv6 outside 2000::/3, which takes in `::` and the IPv4-compatible addresses.
  ...ranges(
    'a reserved address',
    'named',
    `0.0.0.0/8 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4
     2001::/23 2001:db8::/32 3fff::/20 ::/3 4000::/2 8000::/1`,
  ),
];

/** NAT64 and 6to4 carry an IPv4 address. An IPv6-only network reaches the whole IPv4 web through the first. */
const CARRIERS = ['64:ff9b::/96', '2002::/16'].map((cidr) => ipaddr.parseCIDR(cidr));

/** Reads every spelling that a URL may use (`0x7f.1`, `2130706433`, brackets), and zone ids. A mapped address is IPv4. */
export function parseAddress(text: string): Address | undefined {
  if (isIPv4(text)) return new ipaddr.IPv4(text.split('.').map(Number));
  const bare = text.replace(/^\[(.*)\]$/, '$1');
  if (!/^[\da-fx.]+$|^[\da-f:.]+(?:%.*)?$/i.test(bare)) return undefined;
  const host = URL.parse(bare.includes(':') ? `http://[${bare.split('%', 1)[0]}]` : `http://${bare}`)?.hostname;
  const canonical = host?.replace(/[[\]]/g, '');
  return canonical && isIP(canonical) ? ipaddr.process(canonical) : undefined;
}

export function contains([network, prefixBits]: Cidr, address: Address): boolean {
  return network.kind() === address.kind() && address.match(network, prefixBits);
}

/** Undefined for a public address. */
export function specialRangeOf(address: Address): SpecialRange | undefined {
  const carrier = CARRIERS.find((cidr) => contains(cidr, address));
  if (carrier) {
    const offset = carrier[1] / 8;
    if (!specialRangeOf(ipaddr.fromByteArray(address.toByteArray().slice(offset, offset + 4)))) return undefined;
  }
  return SPECIAL_RANGES.find(({ cidr }) => contains(cidr, address));
}
