import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { OperatorSettings } from '../../operator.ts';
import type { FetchIssuer } from './certificates.ts';
import type { Dialer } from './dialer.ts';
import { RequestFailure } from './failure.ts';
import { headerOf } from './headers.ts';
import { formatRequest, framingOf, type Head, readBody, readHead, requestHeaders, userAgent } from './http1.ts';
import type { Http2Sessions } from './http2.ts';
import type { WebResponse } from './messages.ts';
import { PROXY_AUTHENTICATION_REQUIRED, proxyFor, proxyHeaders, proxyRefusal } from './proxy.ts';
import { createSocketPool, IDLE_SOCKET_MS } from './socket-pool.ts';
import { createTlsConnector } from './tls.ts';
import type { Exchange, Transport } from './transport.ts';
import { attachWire, type Wire } from './wire.ts';

/** An error's or a redirect's body is read only to keep the connection, and only while that is cheaper than a new one. */
const MAX_DRAIN_BYTES = 64 * 1024;
const MAX_DRAIN_MS = 200;
const KEEP_ALIVE_MARGIN_MS = 1000;
const TLS_ALERT_BYTES = 7;
/** With these a server that agreed to HTTP/1.1 may ask for HTTP/2 after all. */
const WRONG_VERSION_STATUSES = [426, 505];

/**
 * Makes the transport: HTTP/1.1, or HTTP/2 to a server that takes nothing else, directly or through the operator's
 * proxy. It keeps a connection open for its origin's next request.
 */
export function createTransport(operator: OperatorSettings, dialer: Dialer, fetchIssuer: FetchIssuer): Transport {
  const agent = userAgent(operator);
  const pool = createSocketPool();
  const tls = createTlsConnector(dialer.trust, fetchIssuer);
  let http2: Http2Sessions | undefined;

  function connect({ url, signal }: Exchange, forwarder: URL | undefined): Promise<Socket> {
    if (forwarder) return dialer.dialProxy(forwarder, url, signal);
    const dial = (): Promise<Socket> => dialer.dial(url, signal);
    return url.protocol === 'https:' ? tls.connect(url, dial, signal) : dial();
  }

  async function send(exchange: Exchange): Promise<WebResponse> {
    const { url, request, signal } = exchange;
    signal.throwIfAborted();
    const overHttp2 = http2?.sendIfOpen(exchange);
    if (overHttp2) return overHttp2;

    // Most proxies open tunnels for TLS alone. Plain requests they forward.
    const forwarder = url.protocol === 'http:' ? proxyFor(operator, url) : undefined;
    const headers = new Map([
      ...requestHeaders(url, agent, request),
      ...Object.entries(forwarder ? proxyHeaders(forwarder) : {}),
    ]);
    const text = formatRequest((forwarder ? url.origin : '') + url.pathname + url.search, headers, request.body);
    const kept = pool.take(url.origin);
    const socket = kept ?? (await connect(exchange, forwarder));
    if ((socket as TLSSocket).alpnProtocol === 'h2') {
      // Few crawls meet such a server, and the rest start without Node's HTTP/2.
      const { createHttp2Sessions } = await import('./http2.ts');
      http2 ??= createHttp2Sessions(agent);
      return http2.sendOn(socket, exchange);
    }

    const response = await sendHttp1(socket, text, exchange, kept !== undefined);
    if (forwarder && response.status === PROXY_AUTHENTICATION_REQUIRED)
      throw proxyRefusal(forwarder, url.host, response.status);
    if (WRONG_VERSION_STATUSES.includes(response.status)) tls.offerHttp2(url.origin);
    return response;
  }

  async function sendHttp1(socket: Socket, text: string, exchange: Exchange, isReused: boolean): Promise<WebResponse> {
    const { url, request, signal, onHead } = exchange;
    let isKept = false;
    const drop = (): void => void (isKept || socket.destroy());
    signal.addEventListener('abort', drop);
    try {
      signal.throwIfAborted();
      request.beforeSend?.();
      const wire = attachWire(socket);
      await new Promise((written) => socket.write(text, 'latin1', written));
      if (!signal.aborted) request.onSent?.();

      const head = await readHead(wire).catch((error: unknown) => {
        if (isReused && !signal.aborted) pool.distrust(url.origin);
        throw isReused ? error : withTlsAdvice(error, url, wire);
      });
      const readContent = onHead(head);
      let isConsumed = false;
      const read = async (maxBytes: number) => {
        const framing = framingOf(head);
        const sent = await readBody(wire, framing, maxBytes);
        isConsumed = !sent.overflowed && framing !== 'close';
        return sent;
      };
      let body: Buffer = Buffer.alloc(0);
      if (readContent) body = await readContent({ framing: () => framingOf(head), read });
      else isConsumed = await drain(wire, head, socket);

      const idleMs = idleMsAfter(head);
      if (wire.detach() && isConsumed && idleMs > 0) {
        pool.keep(url.origin, socket, idleMs);
        isKept = true;
      }
      const { status, statusText, headers, contentType, location } = head;
      return { kind: 'response', status, statusText, headers, contentType, location, body };
    } finally {
      drop();
    }
  }

  return {
    send: (exchange) => pool.withRoom(() => send(exchange)),
    close() {
      pool.close();
      http2?.close();
    },
  };
}

/** A TLS server hangs up on a plain request without a line of HTTP. */
function withTlsAdvice(error: unknown, url: URL, wire: Wire): unknown {
  const mayBeTls = url.protocol === 'http:' && url.port !== '' && wire.bytesRead() <= TLS_ALERT_BYTES;
  if (!mayBeTls || !(error instanceof RequestFailure)) return error;
  return new RequestFailure(error.reason, `${error.message}. If this port has TLS, try https://`);
}

/** Reads past an unwanted body, and tells whether it reached the end. Never fails: the head is the whole answer. */
async function drain(wire: Wire, head: Head, socket: Socket): Promise<boolean> {
  const timer = setTimeout(() => socket.destroy(), MAX_DRAIN_MS);
  try {
    const framing = framingOf(head);
    const isWorthIt = head.persistent && (framing === 'chunked' || (framing !== 'close' && framing <= MAX_DRAIN_BYTES));
    return isWorthIt && !(await readBody(wire, framing, MAX_DRAIN_BYTES)).overflowed;
  } catch {
    return false;
  } finally {
    clearTimeout(timer);
  }
}

/** How long the connection may wait for another request; not above 0 where it may not. */
function idleMsAfter(head: Head): number {
  if (!head.persistent || WRONG_VERSION_STATUSES.includes(head.status)) return 0;
  const seconds = /timeout=(\d+)/i.exec(headerOf(head, 'keep-alive') ?? '')?.[1];
  return seconds ? Math.min(IDLE_SOCKET_MS, Number(seconds) * 1000 - KEEP_ALIVE_MARGIN_MS) : IDLE_SOCKET_MS;
}
