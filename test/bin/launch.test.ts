import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { dependenciesAreCurrent } from '../../bin/launcher/dependencies.mjs';
import { ROOT, scratchFolder, startProcess, until } from '../support/processes.ts';

const LAUNCHER = join(ROOT, 'bin/launch.mjs');

/** Stops a while after its first signal, and then says which it got. */
const PATIENT = `
  const got = [];
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => {
    got.push(name);
    setTimeout(() => { console.log(got.join()); process.exit(7); }, 800);
  });
  setInterval(() => {}, 1000);
  console.error('ready');`;

function launch(source, args = [], { throughNpm = false } = {}) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'program.mjs'), source);
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ scripts: { start: `node "${LAUNCHER}" program.mjs` } }));
  const command = throughNpm ? ['npm', 'start', '--silent', '--'] : [process.execPath, LAUNCHER, 'program.mjs'];
  return startProcess([...command, ...args], { cwd });
}

async function ready(started) {
  await until(() => started.output.stderr.includes('ready'));
  return started;
}

test('the file runs as the main module, with its arguments and its Node first on PATH, and keeps its exit code', async () => {
  const source = `
    console.log(JSON.stringify([import.meta.main, process.argv.slice(2), process.env.PATH]));
    process.exitCode = 3;`;
  const { code, stdout, stderr } = await launch(source, ['a b', '--c']).ended;
  const [main, args, path] = JSON.parse(stdout);
  expect({ code, stderr, main, args }).toEqual({ code: 3, stderr: '', main: true, args: ['a b', '--c'] });
  expect(path.startsWith(dirname(process.execPath))).toBe(true);
});

test('a missing file is one line', async () => {
  const ended = await startProcess([process.execPath, LAUNCHER, 'nonesuch.ts']).ended;
  expect(ended).toMatchObject({ code: 1, stdout: '', stderr: 'error: there is no file nonesuch.ts to run\n' });
});

describe.each([{ throughNpm: false }, { throughNpm: true }])('through npm: $throughNpm', (how) => {
  test('Ctrl-C reaches the program once', async () => {
    const started = await ready(launch(PATIENT, [], how));
    started.signalGroup('SIGINT');
    expect((await started.ended).stdout).toBe('SIGINT\n');
  });

  test('SIGTERM to the first process alone reaches the program once', async () => {
    const started = await ready(launch(PATIENT, [], how));
    started.child.kill('SIGTERM');
    expect((await started.ended).stdout).toBe('SIGTERM\n');
  });
});

test('a program does not outlive a launcher that was killed', async () => {
  const started = await ready(launch(PATIENT));
  started.child.kill('SIGKILL');
  expect((await started.ended).stdout).toBe('SIGTERM\n');
});

test('a program with no listener dies of the signal, and the launcher with it', async () => {
  const started = await ready(launch("setInterval(() => {}, 1000); console.error('ready');"));
  started.child.kill('SIGTERM');
  expect((await started.ended).signal).toBe('SIGTERM');
});

test.each([
  ['all is there but another platform’s build', { 'node_modules/a': { version: '1' } }, true],
  ['a version differs', { 'node_modules/a': { version: '2' } }, false],
  ['a package is missing', {}, false],
  ['npm never finished', undefined, false],
])('whether dependencies count as installed when %s', (_, installed, current) => {
  const root = scratchFolder();
  const packages = { '': {}, 'node_modules/a': { version: '1' }, 'node_modules/b': { version: '1', optional: true } };
  writeFileSync(join(root, 'package-lock.json'), JSON.stringify({ packages }));
  mkdirSync(join(root, 'node_modules'));
  if (installed) writeFileSync(join(root, 'node_modules/.package-lock.json'), JSON.stringify({ packages: installed }));
  expect(dependenciesAreCurrent(root)).toBe(current);
});
