import type { OperatorSettings } from '../../operator.ts';
import { createAddressRules } from '../address.ts';
import { hostApproval } from '../approved.ts';
import { createDnsCache, type Resolve } from '../dns.ts';

/** The addresses that the operator lets a URL be reached at. A host that is not approved is not even looked up. */
export type Vet = (url: URL) => Promise<string[]>;

export function createVet(operator: OperatorSettings, resolve?: Resolve): Vet {
  const rules = createAddressRules(operator);
  const hostRefusal = hostApproval(operator);
  const addressesOf = createDnsCache({ resolve });
  return async (url) => {
    if (rules.urlRefusal(url.href) || hostRefusal(url.hostname)) return [];
    return (await addressesOf(url.hostname)).filter((address) => !rules.refusal(address));
  };
}
