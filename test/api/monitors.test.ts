import { expect, it } from 'vitest';
import { createExtractor } from '../../lib/api/extractor.ts';
import { openApi } from './harness.ts';

const url = 'http://127.0.0.1/news';

it('fills in the defaults of each kind, and gives labels back as they were sent', async () => {
  const { client } = openApi();
  const listing = await client.createMonitor({ url, labels: { topic: 'sea' } });
  const live = await client.createMonitor({ url, kind: 'live', labels: ['sea', 'ships'] });
  expect(listing).toMatchObject({ kind: 'listing', schedule: '20m', labels: { topic: 'sea' }, runs: 0 });
  expect(await client.getMonitor(live.id)).toMatchObject({ schedule: '15m', labels: ['sea', 'ships'] });
});

it('shows a made secret once, changes only what is given, and deletes', async () => {
  const { client } = openApi();
  const headers = { 'http://127.0.0.1': { authorization: 'Bearer hidden' } };
  const { id, webhook_secret } = await client.createMonitor({ url, schedule: '1h', headers, webhook_url: url });
  expect(webhook_secret).toMatch(/^whsec_/);
  const changed = await client.updateMonitor(id, { paused: true });
  expect(changed).toMatchObject({ paused: true, schedule: '1h', header_origins: ['http://127.0.0.1'] });
  expect(JSON.stringify([changed, await client.listMonitors()])).not.toMatch(/whsec_|hidden/);
  expect(await client.updateMonitor(id, { schedule: null })).toMatchObject({ paused: true, schedule: '20m' });
  await client.deleteMonitor(id);
  await expect(client.runMonitor(id)).rejects.toMatchObject({ status: 404 });
});

it('names the field of a request that is wrong', async () => {
  const { client } = openApi({ allowPrivate: false, allowCidrs: [] });
  const refused = (answer, message) =>
    expect(answer).rejects.toMatchObject({ status: 400, message: expect.stringMatching(message) });
  await refused(client.createMonitor({ url }), /^url: .*--allow-private/);
  await refused(client.createMonitor({ url, schedule: 'often' }), /^schedule must be/);
  await refused(client.createMonitor({ url, labels: { rank: 1 } }), /^labels must be strings.*"rank"/);
  await refused(client.listArticles({ since: '2026-02-30' }), /^since must be/);
  await refused(client.listArticles({ q: 'sea', since: '2026-02-03' }), /^q must be/);
  await refused(client.extract({ url }), /^html is required/);
});

it('imports each monitor once, and refuses a wrong one by itself', async () => {
  const { client } = openApi();
  const rows = [{ url }, { url, kind: 'other' }, { url: `${url}/2` }, { url }];
  const statuses = async () => (await client.importMonitors(rows)).items.map(({ status }) => status);
  expect(await statuses()).toEqual(['created', 'refused', 'created', 'exists']);
  expect(await statuses()).toEqual(['exists', 'refused', 'exists', 'exists']);
  expect((await client.listMonitors()).items).toHaveLength(2);
});

it('extracts from the HTML that is sent', async () => {
  const html = '<meta property="og:image" content="/tide.jpg"><article><h1>Tides turn</h1><p>They do.</p></article>';
  const article = await openApi().client.extract({ url, html });
  expect(article).toMatchObject({ headline: 'Tides turn', main_image_url: 'http://127.0.0.1/tide.jpg', authors: [] });
});

it('refuses a page that takes too long as bad input', async () => {
  const html = '<p><a href="/">word</a></p>'.repeat(1_000_000);
  await expect(createExtractor(1)({ url, html })).rejects.toMatchObject({ status: 400, code: 'unreadable' });
});
