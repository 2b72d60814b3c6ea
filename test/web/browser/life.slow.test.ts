import { readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { describe, expect, it } from 'vitest';
import { usualPlaces } from '../../../lib/web/browser/launch.ts';
import { purgeScratch } from '../../../lib/web/browser/unpack.ts';
import { startProcess, until } from '../../support/processes.ts';
import { FILL, serve, shell, shown, startRenderer } from './support.ts';

const site = await serve();
const FINE = shell(site.url, `${FILL} show('fine')`);

const profilesOf = (pid) => readdirSync(tmpdir()).filter((name) => name.startsWith(`gossamer-browser-${pid}-`));

function processes() {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const [state, , group] = readFileSync(`/proc/${pid}/stat`, 'latin1').replace(/.*\) /s, '').split(' ');
      const command = readFileSync(`/proc/${pid}/cmdline`, 'latin1');
      return state === 'Z' ? [] : { pid: Number(pid), group: Number(group), command };
    } catch {
      return [];
    }
  });
}

/** Each browser leads a process group. The groups are remembered, so that a process that outlives its leader is seen. */
const ownersByGroup = new Map<number, number>();

function processesOf(owner) {
  const all = processes();
  for (const { pid, group, command } of all) {
    if (pid === group && command.includes(`--user-data-dir=${tmpdir()}/gossamer-browser-${owner}-`))
      ownersByGroup.set(pid, owner);
  }
  return all.filter(({ group }) => ownersByGroup.get(group) === owner);
}

describe('with no browser', () => {
  it('a page says what to install', async () => {
    expect(await startRenderer({ env: { GOSSAMER_CHROME: 'no-such-chrome' } }).render(FINE)).toMatchObject({
      reason: 'render',
      message: expect.stringMatching(/no-such-chrome does not exist.*Install Chrome/),
    });
  });

  it("it is looked for in each system's usual places", () => {
    expect(usualPlaces('win32', { PROGRAMFILES: 'C:\\P' })).toContain(
      'C:\\P\\Microsoft\\Edge\\Application\\msedge.exe',
    );
    expect(usualPlaces('darwin', {})).toContain('/Applications/Google Chrome.app/Contents/MacOS/Google Chrome');
    expect(usualPlaces('linux', { PATH: '.:/usr/bin' }).slice(0, 2)).toEqual([
      '/usr/bin/google-chrome',
      '/snap/bin/google-chrome',
    ]);
  });
});

describe.runIf(process.platform === 'linux')('the browser', { timeout: 60_000 }, () => {
  it('loses only the page that hangs or swells, and turns away one that cannot wait', async () => {
    const renderer = startRenderer();
    const hung = renderer.render(shell(site.url, 'for (;;);'));
    const swollen = renderer.render(
      shell(site.url, 'for (const all = []; ; ) all.push(new Uint8Array(2 ** 24).fill(1));'),
    );
    expect(await renderer.render(FINE, AbortSignal.timeout(10))).toMatchObject({ kind: 'busy' });
    expect(await swollen).toMatchObject({ reason: 'render', message: expect.stringContaining('memory') });
    expect(shown(await renderer.render(FINE))).toEqual(['fine']);
    const profiles = profilesOf(process.pid);
    expect(await hung).toMatchObject({ reason: 'render', message: expect.stringContaining('10 s') });
    expect(shown(await renderer.render(FINE))).toEqual(['fine']);
    expect(profilesOf(process.pid)).toEqual(profiles);
    await renderer.close();
  });

  it('is replaced when it dies under a page, and leaves nothing once idle', async () => {
    const renderer = startRenderer({ idleMs: 100 });
    const killer = await serve({
      '/kill': () => {
        if (killer.hits('/kill') > 1) return 'again';
        for (const { pid, group } of processesOf(process.pid)) if (pid === group) process.kill(pid, 'SIGKILL');
      },
    });
    const page = shell(killer.url, `${FILL} show(await (await fetch('/kill')).text())`);
    expect(shown(await renderer.render(page))).toEqual(['again']);
    await until(() => processesOf(process.pid).length + profilesOf(process.pid).length === 0);
  });

  it('is killed if it will not close', async () => {
    const renderer = startRenderer();
    await renderer.render(FINE);
    expect(processesOf(process.pid)).not.toEqual([]);
    for (const { pid } of processesOf(process.pid)) process.kill(pid, 'SIGSTOP');
    await renderer.close();
    await until(() => processesOf(process.pid).length === 0);
  });

  it('ends with a process that is killed in mid-page, whose profile is then swept', async () => {
    const page = shell(site.url, `await fetch('/spinning'); for (;;);`);
    const program = `import { createBrowserRenderer } from './lib/web/browser/local-renderer.ts';
      const page = ${JSON.stringify(page)};
      createBrowserRenderer({ operator: { allowPrivate: true, allowCidrs: [] } }).render({ ...page, body: Buffer.from(page.body) });`;
    const { child, ended } = startProcess([process.execPath, '--input-type=module', '-e', program]);
    await until(() => site.hits('/spinning'));
    expect(processesOf(child.pid).length).toBeGreaterThan(1);
    child.kill('SIGKILL');
    await ended;
    await until(() => processesOf(child.pid).length === 0);
    await purgeScratch();
    expect(profilesOf(child.pid)).toEqual([]);
  });
});
