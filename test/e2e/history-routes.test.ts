import { expect, it } from 'vitest';
import { describeOnBothBackends } from '../support/product.ts';
import { html } from '../support/site.ts';

describeOnBothBackends('history through the API', (product) => {
  it('is followed to its end, run again, and tells its changes, versions and diffs', async () => {
    const { api } = product;
    const price = (words) => html('Price', `<p>It costs ${words} coins.</p>`);
    const site = await product.site({ '/': () => price(site.hits('/') > 1 ? 'twelve' : 'eleven') });
    const endOf = async ({ id }) => (await Array.fromAsync(api.followCrawl(id))).at(-1);
    const { id, ...first } = await endOf(await product.start(site.url));
    expect(first).toMatchObject({ status: 'completed', run: 1, counts: { fetched: 1 } });
    expect((await api.listChanges(id)).items).toEqual([]);

    expect(await endOf(await api.recrawlCrawl(id))).toMatchObject({ status: 'completed', run: 2 });
    const { items } = await api.listChanges(id);
    expect(items).toMatchObject([{ change: 'changed', from_version: 1, versions: 2 }]);
    expect((await api.listChanges(id, { since_run: 0 })).items).toMatchObject([{ change: 'added' }]);
    const page = items[0].id;
    const older = await api.listVersions(id, page, { limit: 1 });
    const newer = await api.listVersions(id, page, { cursor: older.next_cursor });
    expect([...older.items, ...newer.items]).toMatchObject([{ version: 1 }, { version: 2, run: 2 }]);
    expect((await api.diffVersions(id, page, { from: 2, to: 1 })).diff).toMatch(/^-.*twelve.*^\+.*eleven/ms);
    await expect(api.diffVersions(id, page, { to: 3 })).rejects.toMatchObject({ status: 404 });
  });
});
