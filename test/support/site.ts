import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export interface SiteRequest {
  /** With the query. */
  path: string;
  /** When it arrived, by `performance.now()`. */
  atMs: number;
  headers: IncomingHttpHeaders;
  /** How many requests were unanswered when it arrived, itself included. */
  inFlight: number;
  /** The client's port: requests on one connection share it. */
  connection: number | undefined;
}

export interface Reply {
  /** 200 by default. */
  status?: number;
  /** The content type is HTML unless it is given here. */
  headers?: OutgoingHttpHeaders;
  body?: string | Uint8Array;
  delayMs?: number;
}

/** A string is an HTML page. A function that gives nothing has taken over the response, and may never end it. */
export type Route =
  | string
  | Reply
  | ((
      request: SiteRequest,
      response: ServerResponse,
    ) => string | Reply | undefined | Promise<string | Reply | undefined>);

export interface Site {
  /** The origin, with no slash at its end. */
  url: string;
  host: string;
  requests: SiteRequest[];
  hits(path: string): number;
  close(): Promise<void>;
}

export function html(title: string, body = ''): string {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title></head><body>${body}</body></html>`;
}

/**
 * Serves `routes`, keyed by path and query; `*` answers the rest, which is otherwise a 404. They are looked up at each
 * request, so a test may change them. Each site has a loopback address of its own, and so its own politeness budget
 * (macOS has only 127.0.0.1 unless aliases are added).
 */
export async function startSite(routes: Record<string, Route>): Promise<Site> {
  const requests: SiteRequest[] = [];
  let inFlight = 0;

  const server = createServer(async ({ url: path = '/', headers, socket }, response) => {
    const request = { path, atMs: performance.now(), headers, inFlight: ++inFlight, connection: socket.remotePort };
    requests.push(request);
    response.once('close', () => inFlight--);

    const route = routes[path] ?? routes['*'] ?? { status: 404 };
    const answer = typeof route === 'function' ? await route(request, response) : route;
    if (answer === undefined) return;
    const reply: Reply = typeof answer === 'string' ? { body: answer } : answer;
    if (reply.delayMs) await sleep(reply.delayMs);
    response.statusCode = reply.status ?? 200;
    for (const [name, value] of Object.entries({ 'content-type': 'text/html; charset=utf-8', ...reply.headers })) {
      if (value !== undefined) response.setHeader(name, value);
    }
    response.end(reply.body);
  });

  const octet = (): number => randomInt(1, 255);
  const host = process.platform === 'darwin' ? '127.0.0.1' : `127.${octet()}.${octet()}.${octet()}`;
  await once(server.listen(0, host), 'listening');
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    host,
    requests,
    hits: (path) => requests.filter((request) => request.path === path).length,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
