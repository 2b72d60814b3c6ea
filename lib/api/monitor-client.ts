import type { Article, ArticleFields, Discovery, List } from '../model.ts';
import type { Labelled } from './labels.ts';
import type { Imported, ShownMonitor } from './monitor-answers.ts';
import type { MonitorChange, NewMonitor } from './monitor-settings.ts';
import { type Connection, type Paging, send } from './transport.ts';

type Filter = { monitor_id?: string; since?: string } & Paging;

export interface MonitorClient {
  extract(page: { url: string; html: string }): Promise<ArticleFields>;
  createMonitor(settings: NewMonitor): Promise<ShownMonitor>;
  importMonitors(monitors: unknown[]): Promise<{ items: Imported[] }>;
  listMonitors(paging?: Paging): Promise<List<ShownMonitor>>;
  getMonitor(id: string): Promise<ShownMonitor>;
  updateMonitor(id: string, change: MonitorChange): Promise<ShownMonitor>;
  deleteMonitor(id: string): Promise<{ id: string; deleted: true }>;
  /** Gives the monitor as it was before that run. */
  runMonitor(id: string): Promise<ShownMonitor>;
  listArticles(query?: Filter & { q?: string }): Promise<List<Article>>;
  getArticle(id: string): Promise<Article>;
  listDiscoveries(query?: Filter): Promise<List<Labelled<Discovery>>>;
}

export function createMonitorClient(connection: Connection): MonitorClient {
  return {
    extract: (body) => send(connection, { path: ['extract'], body }),
    // A repeat after a lost answer would make a second monitor.
    createMonitor: (body) => send({ ...connection, retryWaitsMs: [] }, { path: ['monitors'], body }),
    importMonitors: (monitors) => send(connection, { path: ['monitors', 'import'], body: { monitors } }),
    listMonitors: (query) => send(connection, { path: ['monitors'], query }),
    getMonitor: (id) => send(connection, { path: ['monitors', id] }),
    updateMonitor: (id, body) => send(connection, { method: 'PATCH', path: ['monitors', id], body }),
    deleteMonitor: (id) => send(connection, { method: 'DELETE', path: ['monitors', id] }),
    runMonitor: (id) => send(connection, { method: 'POST', path: ['monitors', id, 'run'] }),
    listArticles: (query) => send(connection, { path: ['articles'], query }),
    getArticle: (id) => send(connection, { path: ['articles', id] }),
    listDiscoveries: (query) => send(connection, { path: ['discoveries'], query }),
  };
}
