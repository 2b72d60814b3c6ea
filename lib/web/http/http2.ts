/** HTTP/2, by Node's own client, over a connection that was made elsewhere. */
import http2, { type ClientHttp2Session, type ClientHttp2Stream } from 'node:http2';
import type { Socket } from 'node:net';
import { LRUCache } from 'lru-cache';
import { brokeOff } from './failure.ts';
import { type Bytes, clean, MAX_HEADER_BYTES, requestHeaders, responseHead } from './http1.ts';
import type { WebResponse } from './messages.ts';
import { IDLE_SOCKET_MS } from './socket-pool.ts';
import type { Exchange, ResponseHead } from './transport.ts';

const MAX_SESSIONS = 64;
/** These are about one HTTP/1.1 connection, and HTTP/2 forbids them. */
const NOT_SENT = new Set(['host', 'connection', 'keep-alive', 'proxy-connection', 'te', 'http2-settings']);
/** With the default of 64 KiB, a far server would wait a round trip for each. */
const WINDOW_BYTES = 2 ** 22;
const OPTIONS = {
  settings: { enablePush: false, initialWindowSize: WINDOW_BYTES, maxHeaderListSize: MAX_HEADER_BYTES },
  maxHeaderListPairs: 2000,
};

interface Shared {
  session: ClientHttp2Session;
  requests: number;
  /** It takes no more requests, and ends with its last. */
  isRetired: boolean;
}

export interface Http2Sessions {
  /** Sends on the origin's open session. Undefined where it has none. */
  sendIfOpen(exchange: Exchange): Promise<WebResponse> | undefined;
  /** Sends on a new connection that agreed to HTTP/2, which becomes the origin's session. */
  sendOn(socket: Socket, exchange: Exchange): Promise<WebResponse>;
  close(): void;
}

export function createHttp2Sessions(agent: string): Http2Sessions {
  const open = new LRUCache<string, Shared>({
    max: MAX_SESSIONS,
    ttl: IDLE_SOCKET_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    // The wall clock, which runs on while a Lambda is frozen.
    perf: Date,
    dispose: retire,
  });

  function retire(shared: Shared): void {
    shared.isRetired = true;
    if (shared.requests === 0) shared.session.destroy();
  }

  async function send(shared: Shared, exchange: Exchange): Promise<WebResponse> {
    shared.requests++;
    try {
      return await sendOnSession(shared.session, exchange, agent);
    } finally {
      shared.requests--;
      // A request that timed out may have found the connection dead.
      if (shared.isRetired || exchange.signal.aborted) retire(shared);
    }
  }

  return {
    sendIfOpen(exchange) {
      const shared = open.get(exchange.url.origin);
      const isUsable = shared && !shared.isRetired && !shared.session.closed && !shared.session.destroyed;
      return isUsable ? send(shared, exchange) : undefined;
    },
    sendOn(socket, exchange) {
      const session = http2.connect(exchange.url.origin, { ...OPTIONS, createConnection: () => socket });
      // Each of its streams hears of an error too.
      session.on('error', () => {}).unref();
      session.setLocalWindowSize(WINDOW_BYTES);
      const shared = { session, requests: 0, isRetired: false };
      open.set(exchange.url.origin, shared);
      return send(shared, exchange);
    },
    close: () => open.clear(),
  };
}

async function sendOnSession(session: ClientHttp2Session, exchange: Exchange, agent: string): Promise<WebResponse> {
  const { url, request, signal, onHead } = exchange;
  const headers = [...requestHeaders(url, agent, request)].filter(([name]) => !NOT_SENT.has(name));
  const target = {
    ':method': request.body ? 'POST' : 'GET',
    ':authority': url.host,
    ':path': url.pathname + url.search,
  };
  request.beforeSend?.();
  const stream = session.request({ ...target, ...Object.fromEntries(headers) }, { signal, endStream: !request.body });
  try {
    if (request.body) stream.end(request.body);
    request.onSent?.();
    const head = await headOf(stream);
    const readContent = onHead(head);
    // The protocol itself marks the end of a body, as a last chunk does.
    const body = await readContent?.({ framing: () => 'chunked', read: (maxBytes) => readStream(stream, maxBytes) });
    return { kind: 'response', ...head, body: body ?? Buffer.alloc(0) };
  } finally {
    stream.close(http2.constants.NGHTTP2_CANCEL);
    stream.destroy();
  }
}

function headOf(stream: ClientHttp2Stream): Promise<ResponseHead> {
  return new Promise((resolve, reject) => {
    stream.on('error', () => {}).once('close', () => reject(brokeOff()));
    stream.once('response', (fields, _flags, raw: string[]) => {
      const pairs = raw.flatMap((name, at): ResponseHead['headers'] =>
        at % 2 === 0 && !name.startsWith(':') ? [[name, clean(raw[at + 1] ?? '')]] : [],
      );
      resolve(responseHead(Number(fields[':status']), '', pairs));
    });
  });
}

async function readStream(stream: ClientHttp2Stream, maxBytes: number): Promise<Bytes> {
  // One growing buffer, since frames may hold a byte each.
  let buffer = Buffer.alloc(0);
  let size = 0;
  try {
    for await (const chunk of stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      if (size + chunk.length > buffer.length)
        buffer = Buffer.concat([buffer], Math.max(size + chunk.length, size * 2));
      size += chunk.copy(buffer, size);
      if (size > maxBytes) return { bytes: buffer.subarray(0, maxBytes), overflowed: true };
    }
  } catch {
    throw brokeOff();
  }
  // Node ends a stream that was cancelled, or lost its connection, as if it were whole.
  if (stream.rstCode) throw brokeOff();
  return { bytes: buffer.subarray(0, size), overflowed: false };
}
