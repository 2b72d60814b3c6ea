import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { createFunctionPool } from './function-pool.ts';

const codeFolder = mkdtempSync(join(tmpdir(), 'gossamer-function-'));
afterAll(() => rmSync(codeFolder, { recursive: true }));
writeFileSync(
  join(codeFolder, 'index.mjs'),
  `import { once } from 'node:events';
  import { writeFileSync } from 'node:fs';
  import { tmpdir } from 'node:os';
  import { Worker } from 'node:worker_threads';
  export async function handler(event) {
    if (event.write) writeFileSync((event.write === 'tmp' ? tmpdir() : process.env.LAMBDA_TASK_ROOT) + '/note', '');
    if (event.load) await import(event.load);
    if (event.thread) await once(new Worker(new URL('./thread.mjs', import.meta.url)), 'exit');
    if (event.spin) for (;;);
    if (event.exit) process.exit(3);
    if (event.fail) throw new Error('no luck');
    return { pid: process.pid, env: process.env, filler: 'x'.repeat(event.bytes ?? 0) };
  }`,
);

writeFileSync(join(codeFolder, 'thread.mjs'), `(await import('node:fs')).writeFileSync('note', '');`);

function poolOf(changes = {}) {
  const spec = { arn: 'arn', codeFolder, handler: 'index.handler', memoryMb: 128, timeoutMs: 10_000, onLog() {} };
  const pool = createFunctionPool({ ...spec, env: { GIVEN: 'yes' }, ...changes });
  onTestFinished(() => pool[Symbol.asyncDispose]());
  return pool;
}

it('uses a process again, also after a handler threw, but never for two invocations at once', async () => {
  const pool = poolOf();
  const { pid } = await pool.invoke({});
  await expect(pool.invoke({ fail: true })).rejects.toThrow('no luck');
  const [first, second] = await Promise.all([pool.invoke({}), pool.invoke({})]);
  expect(first.pid).toBe(pid);
  expect(second.pid).not.toBe(pid);
});

it('gives a function none of the environment of the rehearsal', async () => {
  const { env } = await poolOf().invoke({});
  expect(env.GIVEN).toBe('yes');
  expect(process.env.VITEST).toBeDefined();
  expect(env.VITEST).toBeUndefined();
});

it.each([
  [{ spin: true }, 'timed out after 1 s'],
  [{ exit: true }, 'ended with code 3'],
])('fails %j, and goes on in a new process', async (event, message) => {
  const pool = poolOf({ timeoutMs: 1_000 });
  const { pid } = await pool.invoke({});
  await expect(pool.invoke(event)).rejects.toThrow(message);
  expect((await pool.invoke({})).pid).not.toBe(pid);
});

it('lets a function and its threads write to the temporary folder, but not beside their code', async () => {
  const pool = poolOf();
  await pool.invoke({ write: 'tmp' });
  await expect(pool.invoke({ write: 'code' })).rejects.toThrow('restricted');
  await expect(pool.invoke({ thread: true })).rejects.toThrow('restricted');
});

it("loads the runtime's modules, and none from outside the bundle", async () => {
  const pool = poolOf();
  await pool.invoke({ load: 'node:zlib' });
  await expect(pool.invoke({ load: 'zod' })).rejects.toThrow(/Cannot find package|restricted/);
  await expect(pool.invoke({ load: import.meta.resolve('zod') })).rejects.toThrow('restricted');
});

it('refuses an answer over 6 MiB', async () => {
  await expect(poolOf().invoke({ bytes: 6 * 1024 * 1024 })).rejects.toThrow('the answer is over');
});

it('leaves no process behind', async () => {
  const pool = poolOf();
  const { pid } = await pool.invoke({});
  await pool[Symbol.asyncDispose]();
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});
