import { once } from 'node:events';
import { createServer, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline, type Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { GossamerError, messageOf } from '../../lib/errors.ts';

export interface Answer {
  status: number;
  headers: OutgoingHttpHeaders;
  body: Buffer | string;
  /** In place of the body: it is sent as it comes. */
  stream?: Readable;
}

/** In place of an answer, the connection is cut. */
export const HANG_UP: Answer = { status: 0, headers: {}, body: '' };

export type Responder = (request: IncomingMessage, body: Buffer) => Promise<Answer>;

export interface Listener extends AsyncDisposable {
  origin: string;
}

export function json(status: number, body: object): Answer {
  return { status, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
}

/** Serves on loopback. Port 0 picks a free one. */
export async function listen(port: number, respond: Responder): Promise<Listener> {
  const server = createServer({ keepAliveTimeout: 300_000 }, async (request, response) => {
    try {
      const answer = await respond(request, await buffer(request));
      if (answer === HANG_UP) response.destroy();
      else if (answer.stream) pipeline(answer.stream, response.writeHead(answer.status, answer.headers), () => {});
      else response.writeHead(answer.status, answer.headers).end(answer.body);
    } catch (error) {
      response.writeHead(500).end(messageOf(error));
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${error.code})`;
    throw new GossamerError('unavailable', `port ${port} ${cause}: choose another with --port`);
  });
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async [Symbol.asyncDispose]() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}
