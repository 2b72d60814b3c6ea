/** Runs over sites that go wrong or barely change. Each story is told in calm weather, and again in a storm. */
import { describe, expect, it } from 'vitest';
import { response } from '../host/responses.ts';
import { article, html, linksTo, manual, pathsOf, prose } from './manual.ts';
import { DAY_MS, ORIGIN, openStory } from './story.ts';

const [FIRST_SEED, SEEDS] = [Number(process.env.SEED ?? 1), Number(process.env.STORMS ?? 1)];
const HISTORIES = [
  { weather: 'calm' as const, seed: FIRST_SEED },
  ...Array.from({ length: SEEDS }, (_, i) => ({ weather: 'storm' as const, seed: FIRST_SEED + i })),
];

const redirect = (status: number, location: string) => response(status, { location });
const served = (status: number, body: string) => response(status, { 'content-type': 'text/html' }, body);
const each = (paths: string[], answer) => Object.fromEntries(paths.map((path) => [path, answer(path)]));
const all = (change: string, paths: string[]) => paths.map((path) => `${change} ${path}`).sort();

const SIGN_IN = html(
  'Sign in',
  '<form method="post"><input name="email"><input type="password" name="password"><button>Sign in</button></form>',
);
const FINNISH = '<p>Istuntosi on päättynyt. Tunnistaudu uudelleen mobiilivarmenteella jatkaaksesi lukemista.</p>';
const CREDENTIALS = { [ORIGIN]: { cookie: 'member=made-up' } };

describe.each(HISTORIES)('in $weather weather, with seed $seed', { timeout: 60_000 }, ({ weather, seed }) => {
  async function crawled(routes, settings = {}) {
    const story = openStory(seed, weather);
    story.routes = routes;
    expect((await story.crawl(settings)).warning).toBeNull();
    return story;
  }

  /** A storm repeats requests, so they are counted by page. */
  const asked = ({ requests }) => [...new Set<string>(requests)].sort();

  describe('a wall', () => {
    it.each([
      ['a sign-in form', () => SIGN_IN],
      ['a sign-in form with a 404', () => served(404, SIGN_IN)],
      ['a sign-in form with a 403', () => served(403, SIGN_IN)],
      ['a notice in another language', () => html('Hetkinen', FINNISH, '<meta name="robots" content="noindex">')],
      ['a notice that is longer than the page', () => html('Ehdot', ['a', 'b', 'c', 'd'].map(prose).join(''))],
      ['a notice under the title, with a reference', (path) => html(`Page ${path}`, `${FINNISH}<p>Viite 7${path}</p>`)],
      ['a redirect for good to a sign-in page', (path) => redirect(301, `/login?next=${path}`)],
      ['a redirect to another host', () => redirect(302, 'http://sso.other.test/start')],
    ])('replaces nothing: %s', async (_, wall) => {
      const story = await crawled(manual(5));
      story.routes = { ...manual(5), ...each(pathsOf(5), wall), '*': SIGN_IN };
      const walled = await story.recrawl();
      expect(walled).toMatchObject({ changes: [], warning: expect.stringMatching(/pages met a wall/) });
      expect(pathsOf(5).map((path) => story.page(path).reason)).toEqual(Array(5).fill('wall'));
      expect(story.search('original')).toHaveLength(5);

      story.routes = manual(5);
      expect(await story.recrawl()).toMatchObject({ changes: [], counts: { fetched: 6 }, warning: null });
    });

    it.each([
      [response(403, { 'cf-mitigated': 'challenge' }), /Cloudflare \(cf-mitigated: challenge\)/],
      [response(402, { 'crawler-price': 'USD 0.01' }), /at a price of USD 0.01/],
    ])('is named by its header: %#', async (answer, named) => {
      const story = await crawled(manual(1));
      story.routes['/p/0'] = answer;
      await story.recrawl();
      expect(story.page('/p/0')).toMatchObject({
        reason: 'wall',
        indexed: true,
        message: expect.stringMatching(named),
      });
    });

    it('is known again by a run that checks one page, or a new one', async () => {
      const story = await crawled(manual(4));
      story.routes = { '*': html('Hetkinen', FINNISH) };
      await story.recrawl();
      expect(await story.recrawl(['/p/1', '/new'])).toMatchObject({ changes: [], reasons: { wall: 6 } });
    });

    it('takes its pages out of search when the user says so, until they are back', async () => {
      const story = await crawled(manual(4));
      story.routes = { ...manual(4), '/p/1': SIGN_IN };
      await story.recrawl();
      expect(await story.confirm()).toMatchObject({ run: 2, changes: [] });
      expect(await story.confirm({ walls: true })).toMatchObject({ changes: ['removed /p/1'], requests: [] });
      expect(story.search('original')).toHaveLength(3);
      expect(await story.recrawl()).toMatchObject({ changes: [], warning: null });
      story.routes = manual(4);
      expect((await story.recrawl()).changes).toEqual(['added /p/1']);
    });

    const terms = (year: string) => ['a', 'b', 'c', 'd'].map((part) => prose(year + part)).join('');
    it.each([
      ['every page gains a long notice', article, (path) => article(path, terms('new'))],
      ['every page is rewritten', article, (path) => html(`Page ${path}`, prose(`new ${path}`))],
      [
        'the text that makes up most of every page is rewritten',
        (path) => article(path, terms('old')),
        (path) => article(path, terms('new')),
      ],
      [
        'every page turns to signing in',
        article,
        (path) => html('How to sign in', `${prose(`in ${path}`)}<pre><code>&lt;input type="password"&gt;</code></pre>`),
      ],
    ])('is not seen where %s', async (_, before, after) => {
      const story = await crawled({ ...manual(5), ...each(pathsOf(5), before) });
      Object.assign(story.routes, each(pathsOf(5), after));
      expect(await story.recrawl()).toMatchObject({ changes: all('changed', pathsOf(5)), warning: null });
    });

    it('is not seen in two pages that were merged, or in the sign-in page itself', async () => {
      const story = await crawled({ ...manual(3), '/p/2': article('/p/2', linksTo(['/login'])), '/login': SIGN_IN });
      Object.assign(
        story.routes,
        each(pathsOf(2), () => article('both')),
      );
      expect(await story.recrawl()).toMatchObject({ changes: all('changed', pathsOf(2)), counts: { fetched: 5 } });
    });
  });

  describe('a crawl with credentials', () => {
    it.each([false, true])('does not sign out, with check_links %s', async (check_links) => {
      const exits = '<a href="/s/end">Abmelden</a> <a href="/logout"><img></a> <a href="/?action=logout">Leave</a>';
      const guide = '/docs/guides/auth/logout';
      const routes = { '/': html('Home', `${exits} <a href="${guide}">How to log out</a>`), [guide]: article(guide) };
      const story = await crawled(routes, { headers: CREDENTIALS, check_links });
      expect(asked(story)).toEqual(['/', guide]);
    });

    it.each([
      ['a redirect', () => redirect(302, '/login')],
      ['a 401', () => response(401)],
    ])('says when they have stopped working: %s', async (_, refusal) => {
      const story = await crawled(manual(5), { headers: CREDENTIALS });
      story.routes = { '*': refusal, '/login': SIGN_IN };
      const { warning, changes } = await story.recrawl();
      expect(warning).toContain('credentials in headers seem to have stopped working');
      expect([changes, story.search().length]).toEqual([[], 6]);
    });
  });

  describe('max_loss', () => {
    const [COUNT, LOST] = [24, pathsOf(20)];
    const without = (answer) => ({ ...manual(COUNT), ...each(LOST, answer) });

    it.each([
      ['are not found', () => undefined],
      ['all move to the front page', () => redirect(301, '/')],
      [
        'gain noindex',
        (path) => response(200, { 'content-type': 'text/html', 'x-robots-tag': 'noindex' }, article(path)),
      ],
    ])('holds pages that %s, until that is confirmed', async (_, answer) => {
      const story = await crawled(manual(COUNT), { max_loss: 0.5 });
      story.routes = without(answer);
      const held = await story.recrawl();
      expect(held).toMatchObject({ held_removals: 20, changes: [], warning: expect.stringContaining('max_loss') });
      expect((await story.recrawl(['/p/1'])).held_removals).toBe(20);
      expect(story.search('original')).toHaveLength(COUNT);
      expect(await story.confirm()).toMatchObject({ held_removals: 0, requests: [], warning: null });
      expect(story.search('original')).toHaveLength(4);
    });

    it('forgets a loss that is mended, and accepts one that lasts a day', async () => {
      const story = await crawled(manual(COUNT), { max_loss: 0.5 });
      story.routes = without(() => undefined);
      await story.recrawl();
      story.routes = manual(COUNT);
      expect(await story.recrawl()).toMatchObject({ held_removals: 0, changes: [], warning: null });
      story.skip(DAY_MS);
      story.routes = without(() => undefined);
      await story.recrawl();
      expect((await story.recrawl()).held_removals).toBe(20);
      story.skip(DAY_MS);
      expect(await story.recrawl()).toMatchObject({
        held_removals: 0,
        changes: all('removed', LOST),
        warning: 'Search has 20 pages fewer than the 25 that it had.',
      });
    });

    it('holds no small loss, no move with the text, and no change of scope', async () => {
      const story = await crawled(manual(COUNT), { max_loss: 0.1 });
      const moved = LOST.map((path) => `/v2${path}`);
      story.routes = {
        ...without((path) => redirect(301, `/v2${path}`)),
        ...each(moved, (path) => article(path.slice(3))),
        ...each(['/p/21', '/p/22', '/p/23'], () => undefined),
      };
      expect((await story.recrawl()).held_removals).toBe(0);
      expect(story.search('original').sort()).toEqual(['/p/20', ...moved].sort());
      await story.update({ exclude: ['/v2/**'] });
      expect(story.search('original')).toEqual(['/p/20']);
    });
  });

  it('warns of a run that could not check its pages', async () => {
    const story = await crawled(manual(5));
    story.routes = { '/': manual(5)['/'], '*': response(400) };
    expect((await story.recrawl()).warning).toMatch(/^5 pages could not be checked \(most often http_400\)/);
  });

  describe("a seed's redirect", () => {
    const OTHER = 'http://other.test';
    const other = { [`${OTHER}/`]: html('Status', linksTo(['/more'])), [`${OTHER}/more`]: article('more') };

    it.each([302, 301])('with %i adopts no site for longer than it lasts', async (status) => {
      const story = await crawled(manual(3));
      story.routes = { ...other, '*': redirect(status, `${OTHER}/`) };
      await story.recrawl();
      story.routes = { ...other, ...manual(3) };
      await story.recrawl();
      expect(story.search().sort()).toEqual(['/', ...pathsOf(3)]);
      expect(asked(await story.recrawl())).toEqual(['/', ...pathsOf(3)]);
    });

    it('is followed for as long as it lasts, where the seed never was a page', async () => {
      const story = await crawled({ ...other, '/': redirect(302, `${OTHER}/`) });
      await story.recrawl();
      expect(story.search()).toHaveLength(2);
      story.routes = { ...other, ...manual(1) };
      await story.recrawl();
      expect(story.search().sort()).toEqual(['/', '/p/0']);
    });
  });

  describe('revisit: due', () => {
    const PATHS = pathsOf(35);
    function sitemap(dates: Record<string, number>) {
      const entries = Object.entries(dates).map(
        ([path, at]) => `<url><loc>${ORIGIN}${path}</loc><lastmod>${new Date(at).toISOString()}</lastmod></url>`,
      );
      return response(200, { 'content-type': 'text/xml' }, `<urlset>${entries.join('')}</urlset>`);
    }
    async function dated(settings = {}) {
      const dates = each(['/', ...PATHS], () => Date.UTC(2020, 0, 1));
      const routes = { ...manual(PATHS.length), '/sitemap.xml': () => sitemap(dates) };
      const story = await crawled(routes, { revisit: 'due', sitemaps: true, ...settings });
      story.skip(DAY_MS);
      return { story, dates };
    }

    it('asks for what a sitemap says is changed, new or dropped, and a sample', async () => {
      const { story, dates } = await dated();
      Object.assign(story.routes, { '/p/7': article('/p/7', 'more'), '/new': article('/new'), '/p/9': undefined });
      Object.assign(dates, { '/p/7': story.now(), '/new': story.now() });
      delete dates['/p/9'];
      const run = await story.recrawl();
      expect(run).toMatchObject({ changes: ['added /new', 'changed /p/7', 'removed /p/9'], counts: { fetched: 36 } });
      const pagesAsked = (one) => asked(one).filter((path) => !/\.(xml|txt)$/.test(path));
      expect(pagesAsked(run).length).toBeLessThanOrEqual(9);
      expect(pagesAsked(await story.recrawl()).length).toBeLessThanOrEqual(7);
    });

    it('checks every page where the sample shows lastmod to be false', async () => {
      const { story } = await dated();
      Object.assign(
        story.routes,
        each(PATHS, (path) => article(path, 'more')),
      );
      expect((await story.recrawl()).changes).toEqual(all('changed', PATHS));
      story.routes['/p/3'] = article('/p/3');
      expect((await story.recrawl()).changes).toEqual(['changed /p/3']);
    });

    it('checks every page within max_age', async () => {
      const { story } = await dated({ max_age: '3d' });
      const first = asked(await story.recrawl());
      story.skip(2 * DAY_MS);
      expect(first.length).toBeLessThan(10);
      expect([...first, ...asked(await story.recrawl())]).toEqual(expect.arrayContaining(PATHS));
    });

    it('goes by how often a page has changed, without a sitemap', async () => {
      const busy = () => article('/p/0', `<p>${'news '.repeat(1 + edits)}</p>`);
      let edits = 0;
      const story = await crawled({ ...manual(15), '/p/0': busy }, { revisit: 'due' });
      story.skip(20 * DAY_MS);
      for (edits = 1; edits <= 3; edits++) {
        story.skip(DAY_MS);
        const run = await story.recrawl();
        expect(run.changes).toEqual(['changed /p/0']);
        if (edits > 1) expect(asked(run).length).toBeLessThanOrEqual(5);
      }
    });
  });

  it('checks only the given pages, and what they newly link to', async () => {
    const story = await crawled(manual(4));
    Object.assign(
      story.routes,
      each(pathsOf(4), (path) => article(path, linksTo(['/p/3', `/from${path}`]))),
    );
    Object.assign(story.routes, each(['/from/p/1', '/unlinked'], article));
    const run = await story.recrawl(['/p/1', '/unlinked']);
    expect(run.changes).toEqual(['added /from/p/1', 'added /unlinked', 'changed /p/1']);
    expect(asked(run)).toEqual(['/from/p/1', '/p/1', '/unlinked']);
    await expect(story.recrawl(['http://other.test/'])).rejects.toThrow(/urls\[0\] is outside the crawl/);
    expect((await story.recrawl()).changes).toEqual(all('changed', ['/p/0', '/p/2', '/p/3']));
  });

  it('asks for a gone page ever less often, and at once when a page links to it anew', async () => {
    const story = await crawled(manual(1));
    story.routes = { '/': html('Home', linksTo(['/'])) };
    const runs = [];
    for (let run = 2; run <= 11; run++) if ((await story.recrawl()).requests.includes('/p/0')) runs.push(run);
    expect(runs).toEqual([2, 3, 4, 6, 10]);
    story.routes = manual(1);
    expect((await story.recrawl()).changes).toContain('added /p/0');
  });
});
