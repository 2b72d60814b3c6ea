import { validateHeaderName, validateHeaderValue } from 'node:http';
import manifest from '../../package.json' with { type: 'json' };
import type { OperatorSettings } from '../operator.ts';
import { ACCEPT_ENCODING } from './content-coding.ts';
import { RequestFailure } from './failure.ts';

const DEFAULT_CONTACT_URL = `https://www.npmjs.com/package/${manifest.name}`;
const ACCEPT = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';
/** These would have the server wait for a body or leave HTTP. */
const NEVER_SENT = new Set(['content-length', 'transfer-encoding', 'expect', 'upgrade']);

export function userAgent(operator: Pick<OperatorSettings, 'contactUrl'>): string {
  const contact = (operator.contactUrl?.trim() || DEFAULT_CONTACT_URL).toWellFormed();
  return `gossamer/${manifest.version} (+${contact.replace(/[^!-~]+/g, encodeURIComponent)})`;
}

/** One character for each byte. `given` can replace Accept, but not the name by which sites know and limit us. */
export function formatRequest(url: URL, agent: string, given: Record<string, string> = {}, body?: Buffer): string {
  const own = { host: url.host, 'user-agent': agent, 'accept-encoding': ACCEPT_ENCODING, connection: 'keep-alive' };
  const headers = new Map(Object.entries({ ...own, accept: ACCEPT }));
  for (const [typedName, value] of Object.entries(given)) {
    const name = typedName.toLowerCase();
    checkHeader(name, value);
    if (!Object.hasOwn(own, name) && !NEVER_SENT.has(name)) headers.set(name, value);
  }
  if (body) headers.set('content-length', String(body.length));
  const lines = [...headers].map(
    ([name, value]) => `${name.replace(/\b[a-z]/g, (c) => c.toUpperCase())}: ${value}\r\n`,
  );
  return `${body ? 'POST' : 'GET'} ${url.pathname}${url.search} HTTP/1.1\r\n${lines.join('')}\r\n${body?.toString('latin1') ?? ''}`;
}

function checkHeader(name: string, value: string): void {
  try {
    validateHeaderName(name);
    validateHeaderValue(name, value);
  } catch {
    // The value may be a secret, so it is not shown.
    throw new RequestFailure('unreadable', `The request header ${JSON.stringify(name)} has a character HTTP forbids`);
  }
}
