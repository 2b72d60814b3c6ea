/** What one page may ask of the web, by whatever way. */

export const MAX_REQUESTS = 300;
export const MAX_REQUESTS_IN_FLIGHT = 6;
export const MAX_TUNNELS = 16;
export const MAX_RESOURCE_BYTES = 16 * 2 ** 20;
export const MAX_TRAFFIC_BYTES = 48 * 2 ** 20;

/** What is left. */
export interface Budget {
  requests: number;
  bytes: number;
}

export function fullBudget(): Budget {
  return { requests: MAX_REQUESTS, bytes: MAX_TRAFFIC_BYTES };
}

export function spendRequest(budget: Budget): boolean {
  return budget.requests-- > 0 && budget.bytes > 0;
}
