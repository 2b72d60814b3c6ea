/** Rehearsals of a template that a test has edited. */
import { expect, onTestFinished, vi } from 'vitest';
import { html, startSite } from '../support/site.ts';
import { startRehearsal } from './rehearsal.ts';

export const PATIENCE = { timeout: 120_000, interval: 100 };
export const LATIN_1 = Buffer.from('<title>Caf\xe9</title><p>Orb weavers drink caf\xe9.', 'latin1');

export async function rehearse(editTemplate?) {
  const logs = [];
  const rehearsal = await startRehearsal({
    allowCidrs: ['127.0.0.0/8'],
    editTemplate,
    onLog: (line) => logs.push(line),
  });
  const request = (path, init = {}) =>
    fetch(`${rehearsal.url}/api/v1${path}`, {
      ...init,
      headers: { 'x-api-key': rehearsal.apiKey, 'content-type': 'application/json' },
    });
  const get = async (path) => (await request(path)).json();
  async function startCrawl() {
    const site = await startSite({
      '/': html('Home', '<p>Spiders spin silk.</p><a href="/cafe">More</a>'),
      '/cafe': { headers: { 'content-type': 'text/html; charset=iso-8859-1' }, body: LATIN_1 },
    });
    onTestFinished(() => site.close());
    const body = JSON.stringify({ seed_urls: [site.url], crawl_delay_ms: 0 });
    return { site, ...(await (await request('/crawls', { method: 'POST', body })).json()) };
  }
  return { ...rehearsal, logs, request, get, startCrawl };
}

function find(template, type, part = '') {
  return Object.keys(template.Resources).filter((id) => template.Resources[id].Type === type && id.includes(part));
}
export const propertiesOf = (template, type, part) => template.Resources[find(template, type, part)[0]].Properties;
export const remove = (type, part?) => (template) => {
  for (const id of find(template, type, part)) delete template.Resources[id];
};

export async function crawl(on) {
  const started = await on.startCrawl();
  await vi.waitFor(async () => expect((await on.get(`/crawls/${started.id}`)).status).toBe('completed'), PATIENCE);
  return started;
}

/** It stops when the test ends. */
export async function edited(editTemplate?) {
  const rehearsal = await rehearse(editTemplate);
  onTestFinished(() => rehearsal.stop());
  return rehearsal;
}
