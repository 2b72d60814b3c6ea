import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { html, type Reply, type Route, type Site } from '../support/site.ts';

export const linking = (...urls: string[]): string =>
  html('Links', urls.map((url) => `<a href="${url}">on</a>`).join(' '));
export const redirect = (location: string, status = 302): Reply => ({ status, headers: { location } });
export const plain = (body: string): Reply => ({ body, headers: { 'content-type': 'text/plain' } });
export const numbered = (count: number, prefix = '/'): string[] => Array.from({ length: count }, (_, i) => prefix + i);

/** A home page and the pages that it links to, `pages` in all. */
export function star(pages: number, leaf: Route = html('Leaf', '<p>foliage</p>')): Record<string, Route> {
  const paths = numbered(pages - 1);
  return { '/': linking(...paths), ...Object.fromEntries(paths.map((path) => [path, leaf])) };
}

/** Gives each answer once, and the last from then on. */
export function inTurn(...answers: (string | Reply)[]): Route {
  return () => (answers.length > 1 ? answers.shift() : answers[0]);
}

/** How long the site was left alone after the first request for `path`. */
export function restAfterMs({ requests }: Site, path: string): number {
  const at = requests.findIndex((request) => request.path === path);
  return Number(requests[at + 1]?.atMs) - Number(requests[at]?.atMs);
}

/** Sites share the crawler's process and may notice a request late, which shortens the next gap but not the mean. */
export function meanGapMs(...sites: Site[]): number {
  const times = sites.flatMap((site) => site.requests.map((request) => request.atMs));
  return (Math.max(...times) - Math.min(...times)) / (times.length - 1);
}

/** Serves `site` on a new port of `host` as well, and gives that origin. */
export async function alias(site: Site, host: string): Promise<{ url: string } & Disposable> {
  const server = createServer((near) => {
    const far = connect(Number(new URL(site.url).port), site.host);
    near.pipe(far).pipe(near);
    for (const socket of [near, far]) socket.on('error', () => [near.destroy(), far.destroy()]);
  });
  await once(server.listen(0, host), 'listening');
  return { url: `http://${host}:${(server.address() as AddressInfo).port}`, [Symbol.dispose]: () => server.close() };
}
