/** Reads pages in threads with limits on time and memory, so that a page which would hang or exhaust its reader costs only itself. */

import { availableParallelism } from 'node:os';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../errors.ts';
import { finishPacking } from '../store/crawl/warc.ts';
import type { Reader, Reading, ReadRequest, Refused } from './reader.ts';

/** Of processor time, so that a busy machine fails no good page. */
const READ_TIMEOUT_MS = 15_000;
/** A thread that hangs without working is stopped after this many times its limit. */
const WALL_TIME_FACTOR = 20;
/** A page that has taken this much processor time is slow, and the pages behind it move to another thread. */
const SLOW_MS = 1_000;
const SPARE_THREADS = 2;
const READ_HEAP_MB = 512;
/**
 * Room for the tree of a large page to die young, and the most that is safe. One collection can move a third of it to the old
 * heap. Node lets a full heap overflow by 16 MB while it ends the thread, and beyond that V8 aborts the whole process.
 */
const YOUNG_HEAP_MB = 48;
const MAX_THREADS = 4;
const CHECK_MS = 100;
/** With this many pages waiting, a thread is what holds a crawl up. */
const BACKLOG = 16;

const WORKER_FILE = new URL(`./read-worker${extname(import.meta.url)}`, import.meta.url);

export interface ThreadOptions {
  threads?: number;
  timeoutMs?: number;
  slowMs?: number;
  heapMb?: number;
}

/** A thread that is behind leaves compressing to the one that asks. */
export type ThreadRequest = ReadRequest & { isBehind: boolean };

interface Task<Request, Answer> {
  request: Request;
  resolve(answer: Answer | Refused): void;
  reject(error: unknown): void;
}

/** Gives the processor time that a thread has used, or undefined once it has ended. */
async function cpuMsOf(worker: Worker | undefined): Promise<number | undefined> {
  // Node before 24.6 cannot tell.
  if (worker && !worker.cpuUsage) return performance.now();
  const usage = await worker?.cpuUsage().catch(() => undefined);
  return usage && (usage.user + usage.system) / 1000;
}

/**
 * Makes a thread that is replaced when a request passes its limits. `file` answers each request in order, after one `ready`.
 * While a request is slow, `passOn` is offered those behind it, and says whether it has taken them.
 */
export function createThread<Request, Answer>(
  file: URL,
  { timeoutMs = READ_TIMEOUT_MS, slowMs = SLOW_MS, heapMb = READ_HEAP_MB }: ThreadOptions,
  passOn: (tasks: Task<Request, Answer>[]) => boolean = () => false,
) {
  // All are posted at once, so the thread never waits for this one. It is always at work on the first.
  const tasks: Task<Request, Answer>[] = [];
  let worker: Worker | undefined;
  const tooLarge = `took more than ${heapMb} MB of memory`;
  let ready = false;
  let isSlow = false;
  /** The thread still has the requests that were passed on, so it ends with the slow one. */
  let hasPassedOn = false;
  let timer: NodeJS.Timeout | undefined;

  function timeFirstTask(): void {
    clearInterval(timer);
    isSlow = false;
    const [first] = tasks;
    if (!first) worker?.unref();
    if (!first || !ready) return;
    const startedAt = performance.now();
    // Taken at the first check, which a quick page never sees.
    let firstCpuMs: number | undefined;
    timer = setInterval(async () => {
      const wallLimitMs = timeoutMs * WALL_TIME_FACTOR;
      if (performance.now() - startedAt >= wallLimitMs) return giveUp(`did not end within ${wallLimitMs / 1000} s`);
      // A heap size on the command line, as Lambda sets, overrides the thread's own limit.
      const [cpuMs, heap] = await Promise.all([cpuMsOf(worker), worker?.getHeapStatistics().catch(() => undefined)]);
      if (tasks[0] !== first || cpuMs === undefined) return;
      firstCpuMs ??= cpuMs;
      if (cpuMs - firstCpuMs >= timeoutMs) return giveUp(`took more than ${timeoutMs / 1000} s of processor time`);
      if (heap && heap.used_heap_size > heapMb * 2 ** 20) return giveUp(tooLarge);
      isSlow = cpuMs - firstCpuMs >= slowMs;
      if (isSlow && tasks.length > 1 && passOn(tasks.slice(1))) {
        tasks.length = 1;
        hasPassedOn = true;
      }
    }, CHECK_MS);
  }

  async function stop(): Promise<void> {
    const stopping = worker;
    worker = undefined;
    ready = false;
    isSlow = false;
    hasPassedOn = false;
    clearInterval(timer);
    await stopping?.terminate();
  }

  /** Answers the first request, and starts those behind it in a new thread. */
  function restartAfter(answer: Answer | Refused): void {
    void stop();
    tasks.shift()?.resolve(answer);
    for (const task of tasks) post(task);
  }

  function giveUp(cause: string): void {
    restartAfter({ kind: 'refused', reason: 'unreadable', message: `Reading the page ${cause}.` });
  }

  function onError(error: Error & { code?: string }): void {
    if (ready) {
      const outOfMemory = error.code === 'ERR_WORKER_OUT_OF_MEMORY';
      giveUp(outOfMemory ? tooLarge : `failed: ${messageOf(error)}`);
      return;
    }
    void stop();
    for (const task of tasks.splice(0)) task.reject(error);
  }

  function start(): Worker {
    if (worker) return worker;
    const started = new Worker(file, {
      resourceLimits: { maxOldGenerationSizeMb: heapMb, maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
    });
    started.on('error', (error: Error) => worker === started && onError(error));
    started.on('message', (message: Answer | 'ready') => {
      if (worker !== started) return;
      if (message === 'ready') ready = true;
      else if (hasPassedOn) restartAfter(message);
      else tasks.shift()?.resolve(message);
      timeFirstTask();
    });
    worker = started;
    return started;
  }

  function post(task: Task<Request, Answer>): void {
    start().ref();
    start().postMessage(task.request);
  }

  function add(task: Task<Request, Answer>): void {
    tasks.push(task);
    post(task);
    if (tasks.length === 1) timeFirstTask();
  }

  const read = (request: Request): Promise<Answer | Refused> =>
    new Promise((resolve, reject) => add({ request, resolve, reject }));

  return { tasks, isSlow: () => isSlow, start, add, read, stop };
}

async function packed(reading: Reading): Promise<Reading> {
  if (reading.kind !== 'page' || !reading.records) return reading;
  const [response, text] = await Promise.all([
    finishPacking(reading.records.response),
    finishPacking(reading.records.text),
  ]);
  return { ...reading, records: { response, text } };
}

/**
 * Makes the reader of a process. A thread starts only when the others are busy, and a spare one only in place of one that
 * has a slow page. One core is left for fetching and storing.
 */
export function createThreadReader(options: ThreadOptions = {}): Reader {
  const count = options.threads ?? Math.max(1, Math.min(MAX_THREADS, availableParallelism() - 1));
  const threads = Array.from({ length: count + SPARE_THREADS }, () => createThread(WORKER_FILE, options, passOn));

  function leastBusy(): (typeof threads)[number] {
    const quick = threads.filter((thread) => !thread.isSlow()).slice(0, count);
    const choice = quick.length > 0 ? quick : threads;
    return choice.reduce((best, each) => (each.tasks.length < best.tasks.length ? each : best));
  }

  function passOn(tasks: Task<ThreadRequest, Reading>[]): boolean {
    if (leastBusy().isSlow()) return false;
    for (const task of tasks) leastBusy().add(task);
    return true;
  }

  return {
    read(request) {
      const thread = leastBusy();
      return thread.read({ ...request, isBehind: thread.tasks.length >= BACKLOG }).then(packed);
    },
    warmUp(practice = []) {
      threads[0]?.start();
      // A thread that cannot start says so at the first real page.
      for (const request of practice) threads[0]?.read({ ...request, isBehind: false }).catch(() => {});
    },
    close: async () => void (await Promise.all(threads.map((thread) => thread.stop()))),
  };
}
