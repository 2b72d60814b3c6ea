import { describe, expect, it } from 'vitest';
import { data, FILL, serve, shell, shown, startRenderer } from './support.ts';

const renderer = startRenderer();
const site = await serve({
  '/slow': { ...data('late'), delayMs: 600 },
  '/ping': data('{}'),
  '/never': () => undefined,
});
const render = (script: string, rest = {}) => renderer.render(shell(site.url, script, rest));

describe('a rendered page', { timeout: 30_000 }, () => {
  it('has what its scripts fetched, and is not itself asked for again', async () => {
    expect(shown(await render(`${FILL} show(await (await fetch('/slow')).text())`))).toEqual(['late']);
    expect(site.hits('/')).toBe(0);
  });

  it('is waited for while a timer has yet to draw it', async () => {
    expect(shown(await render(`${FILL} setTimeout(() => show('at last'), 1200)`))).toEqual(['at last']);
  });

  it('is read though it polls for ever, or waits for an answer that never comes', async () => {
    const text = `show('words '.repeat(100));`;
    const scripts = [`setInterval(() => fetch('/ping'), 50)`, `fetch('/never')`];
    for (const page of await Promise.all(scripts.map((script) => render(text + script))))
      expect(shown(page)).toHaveLength(1);
  });

  it('goes on past dialogs, which are dismissed', async () => {
    expect(shown(await render(`${FILL} alert(1); show(confirm('?')); show(prompt('?'))`))).toEqual(['false', 'null']);
  });

  it('shows open shadow roots with their slots filled', async () => {
    const script = `${FILL} const host = root.appendChild(document.createElement('div'));
      host.innerHTML = '<p slot="b">slotted</p><p slot="none">unseen</p>';
      host.attachShadow({ mode: 'open' }).innerHTML = '<p>shadow</p><slot name="b"></slot><slot><p>fallback</p></slot>';`;
    expect(shown(await render(script))).toEqual(['shadow', 'slotted', 'fallback']);
  });

  it('reports where a script sends it, and does not go there', async () => {
    expect(await render(`location.replace('/next?a=1')`)).toEqual({ kind: 'redirect', to: `${site.url}/next?a=1` });
    expect(site.hits('/next?a=1')).toBe(0);
  });

  it('stays through pushState, a new hash and a reload, and keeps the base of its links', async () => {
    const page = await render(`${FILL} history.pushState(0, '', '/app/home'); location.hash = 'top'; show('here')`);
    expect(shown(page)).toEqual(['here']);
    expect(page).toMatchObject({ html: expect.stringContaining(`<base href="${site.url}/app/home#top">`) });
    expect(shown(await render(`${FILL} show('here'); location.reload()`))).toEqual(['here']);
  });

  it.each([
    ['text/html', Buffer.from('<p>café</p>')],
    ['text/plain; charset=latin1', Buffer.from('<p>café</p>', 'latin1')],
    [null, Buffer.from('<meta charset="windows-1252"><p>café</p>', 'latin1')],
  ])('is decoded when served as %s', async (contentType, body) => {
    expect(shown(await render('', { contentType, body }))).toEqual(['café']);
  });

  it('is refused by name where it grows past the limit', async () => {
    expect(await render(`show('é'.repeat(3000))`, { maxBytes: 5000 })).toMatchObject({ reason: 'too_large' });
  });

  it('finds nothing that an earlier page stored', async () => {
    await render(`${FILL} localStorage.seen = 1; document.cookie = 'seen=1'`);
    expect(shown(await render(`${FILL} show(localStorage.length + document.cookie)`))).toEqual(['0']);
  });
});
