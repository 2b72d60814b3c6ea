import { expect, test } from 'vitest';
import { MARKUP, pageOfMarkup, type Served, useConsole } from './harness.ts';

export function testCrawlViews(served: Served): void {
  const open = useConsole(served);

  test('a wrong key is refused, the right one signs in, and signing out forgets it', async () => {
    const tab = await open('/', { signedIn: false });
    await tab.fill('API key', 'wrong');
    await tab.click('Sign in');
    await tab.sees('That is not a key');
    await tab.expectSound();
    await tab.photograph('sign-in');
    await tab.fill('API key', served.apiKey);
    await tab.click('Sign in');
    await tab.sees('Start crawl');
    await tab.click('Sign out');
    await tab.sees('API key');
    expect(await tab.page.evaluate('localStorage.length')).toBe(0);
  });

  test('a crawl is started, watched, steered and deleted', async () => {
    const site = await served.site({ '/': pageOfMarkup('Home', ['/a', '/missing']), '/a': pageOfMarkup('A') });
    const tab = await open('/crawls');
    await tab.sees('Start crawl');
    expect(tab.page.url()).not.toContain(served.apiKey);

    await tab.fill('Site to crawl', site.url);
    await tab.page.click('summary');
    await tab.fill('Name', MARKUP);
    await tab.page.click('summary');
    await tab.click('Start crawl');
    await tab.sees('Must be letters, digits');
    expect(await tab.page.$eval('[aria-invalid=true]', (field) => field.getAttribute('name'))).toBe('name');
    await tab.expectSound();
    await tab.photograph('start');

    await served.api.pauseAll();
    await tab.fill('Name', 'steered');
    await tab.fill('Delay between requests (ms)', '0');
    await tab.click('Start crawl');
    await tab.click('Pause');
    await tab.click('Resume');
    await tab.page.reload();
    await tab.click('Resume everything');
    await tab.sees('Recrawl');
    await tab.sees('HTTP 404');
    await tab.sees(new URL(site.url).hostname);
    const { id, counts } = await served.api.getCrawl('steered');
    expect(counts.fetched).toBe(2);
    expect(await tab.page.$(`a[href="#/crawls/${id}/pages?reason=http_404"]`)).not.toBeNull();
    await tab.expectSound();

    await served.api.pauseAll();
    await tab.click('Recrawl');
    await tab.sees('Run 2');
    await tab.click('Cancel');
    await tab.click('Cancel crawl');
    await tab.sees('Cancelled');
    await served.api.resumeAll();
    await tab.click('Delete');
    await tab.click('Delete crawl');
    await tab.sees('No crawls yet');
  });

  test('an unknown crawl and an unknown view each say so', async () => {
    const tab = await open('/crawls/absent');
    await tab.sees('Try again');
    await tab.page.evaluate('location.hash = "#/crawls/.."');
    await tab.sees('There is no such view');
  });
}
