/** The sites' servers. They keep a log of what they saw, which is what politeness is judged on. */
import { digest } from '../../lib/store/keys.ts';
import type { WebClient, WebResponse } from '../../lib/web/http/messages.ts';
import type { Random } from './random.ts';
import type { Sites } from './sites.ts';
import type { Process, Time } from './time.ts';
import { createReceiver } from './webhooks.ts';

export const RETRY_AFTER_MS = 20_000;

export interface Arrival {
  url: string;
  host: string;
  process: Process;
  startedAt: number;
  arrivedAt: number;
  answeredAt: number;
  /** When its sender dropped it, or died. */
  hungUpAt?: number;
  status: number;
}

function response(status: number, body = '', headers: Record<string, string> = {}): WebResponse {
  const rest = { contentType: 'text/html', location: headers.location ?? null, body: Buffer.from(body) };
  return { kind: 'response', status, statusText: '', headers: Object.entries(headers), ...rest };
}

export function createServers(time: Time, random: Random, sites: Sites) {
  const arrivals: Arrival[] = [];
  const receiver = createReceiver(random);

  function answer(url: string): WebResponse {
    const { hostname, pathname } = new URL(url);
    const host = sites.hosts.find(({ name }) => name === hostname);
    if (pathname === '/robots.txt') {
      if (host.robotsAt) return response(301, '', { location: `http://${host.robotsAt}/robots.txt` });
      return response(200, `User-agent: *\nDisallow: /private/\nCrawl-delay: ${host.crawlDelayMs / 1000}`);
    }
    if (pathname === '/sitemap.xml' && host.sitemap) return response(200, host.sitemap.join('\n'));
    const { kind, links, fate, text, isPermanent } = sites.pages.get(url) ?? { kind: 'missing', links: [] };
    const isFirst = !arrivals.some((each) => each.url === url);
    if (kind === 'missing' || fate === 'removed') return response(404);
    if (kind === 'forbidden') return response(403);
    if (kind === 'broken' || (kind === 'flaky' && isFirst)) return response(500);
    if (kind === 'busy' && isFirst) return response(429, '', { 'retry-after': String(RETRY_AFTER_MS / 1000) });
    if (kind === 'redirect') return response(isPermanent ? 301 : 302, '', { location: links[0] });
    if (text) return response(200, text);
    const noise = /[13579]$/.test(url) ? `<p>Posted ${(arrivals.length % 59) + 1} minutes ago</p>` : '';
    const body = `<title>${url}</title><p>All about ${digest(url).replace(/\d/g, ' ')} ${fate ?? ''}</p>${noise}${links.map((link) => `<a href="${link}">on</a>`).join(' ')}`;
    return response(200, body, kind === 'noindex' ? { 'x-robots-tag': 'noindex' } : {});
  }

  function clientOf(process: Process): WebClient {
    return {
      isPrivate: async () => true,
      close() {},
      post: receiver.postOf(process),
      async get(request) {
        const { url, beforeSend, onSent, signal } = request;
        const startedAt = time.now();
        const aborted = { kind: 'failure', reason: 'aborted', message: 'Aborted.' } as const;
        // A new connection takes time, and a warm one none.
        await process.clock.sleep(random.pick([0, 0, 80]), signal);
        await process.clock.sleep(0);
        if (signal?.aborted) return aborted;
        try {
          beforeSend?.();
        } catch {
          return aborted;
        }
        const result = sites.answer?.(request) ?? answer(url);
        const arrivedAt = time.now();
        // Now and then an answer drips for longer than a batch waits.
        const answeredAt = arrivedAt + random.int(1, random.chance(0.04) ? 12_000 : 250);
        const arrival: Arrival = {
          url,
          host: new URL(url).hostname,
          process,
          startedAt,
          arrivedAt,
          answeredAt,
          status: result.status,
        };
        arrivals.push(arrival);
        const answered = new AbortController();
        for (const ending of [signal, process.dead])
          ending?.addEventListener('abort', () => (arrival.hungUpAt ??= time.now()), { signal: answered.signal });
        onSent?.();
        await process.clock.sleep(answeredAt - arrivedAt, signal);
        answered.abort();
        return signal?.aborted ? aborted : result;
      },
    };
  }

  return { arrivals, receiver, clientOf };
}
