/** Settings of whoever runs Gossamer. No request can change them. */
export interface OperatorSettings {
  /** Lets requests reach loopback and private ranges, but never link-local ones. */
  allowPrivate: boolean;
  /** Private ranges that requests may reach. */
  allowCidrs: string[];
  /** Named in the user agent, so that a site's owner can reach the operator. */
  contactUrl?: string;
  /** The lowest delay between requests to a host. Unset, it is 100 ms for public hosts and 0 for allowed private ones. */
  minDelayMs?: number;
}
