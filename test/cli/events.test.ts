import { expect, it } from 'vitest';
import { receiver } from '../support/receiver.ts';
import { fanOfPages, newUser, QUICKLY, site } from './harness.ts';

it('sends crawl.completed before crawl exits, and lists it', async () => {
  const { hooks, route } = receiver();
  const [user, web, team] = [newUser(), await site(fanOfPages(2)), await site({ '/hook': route })];
  await user.json('crawl', web.url, '--webhook-url', `${team.url}/hook`, ...QUICKLY);
  expect(hooks).toHaveLength(1);
  expect((await user.run('events')).stdout).toMatch(new RegExp(`${hooks[0].id} .* crawl.completed .* 2 fetched`));
  expect((await user.json('events', '--after', hooks[0].id)).items).toEqual([]);
});
