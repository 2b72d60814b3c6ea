import { text } from 'node:stream/consumers';
import type { Reply, Route } from './site.ts';

export interface Hook {
  id: string;
  method: string | undefined;
  headers: Record<string, string>;
  body: string;
  atMs: number;
}

/** A site's route that keeps the webhooks it gets. An `answer` of undefined leaves the request hanging. */
export function receiver(answer: (hook: Hook, nth: number) => Reply | undefined = () => ({ status: 204 })) {
  const hooks: Hook[] = [];
  const route: Route = async ({ headers, atMs }, { req }) => {
    const body = await text(req);
    const hook = {
      id: String(headers['webhook-id']),
      method: req.method,
      headers: headers as Hook['headers'],
      body,
      atMs,
    };
    return answer(hook, hooks.push(hook));
  };
  return { hooks, route };
}
