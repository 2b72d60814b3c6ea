import type { DatabaseSync } from 'node:sqlite';
import { checkedQueue } from '../checked.ts';
import type { Delivery, Queue, QueueName, ReceiveOptions } from '../queue.ts';
import { call } from './call.ts';
import { openMessages } from './messages.ts';

/** How often a waiting receive looks for what other processes did, and for visibility that ran out. */
const POLL_MS = 50;

export function createSqliteQueue(db: DatabaseSync, file: string, name: QueueName): Queue {
  const messages = openMessages(db, name);
  const sleepers = new Set<() => void>();

  function sleep(ms: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(wake, ms);
      sleepers.add(wake);
      signal?.addEventListener('abort', wake);
      function wake(): void {
        clearTimeout(timer);
        sleepers.delete(wake);
        signal?.removeEventListener('abort', wake);
        resolve();
      }
    });
  }

  function changeAndWake<T>(change: () => T): Promise<T> {
    return call(file, () => {
      const result = change();
      for (const wake of sleepers) wake();
      return result;
    });
  }

  /** Nothing is awaited between a look and the sleep after it, so no send can slip in unnoticed. */
  async function receive({ max, waitMs, visibilityMs, signal }: ReceiveOptions): Promise<Delivery[]> {
    const deadline = performance.now() + waitMs;
    while (db.isOpen && !signal?.aborted) {
      const deliveries = messages.take(max, visibilityMs);
      const leftMs = deadline - performance.now();
      if (deliveries.length > 0 || leftMs <= 0) return deliveries;
      await sleep(Math.min(POLL_MS, leftMs), signal);
    }
    return [];
  }

  return checkedQueue({
    send: (sent) => changeAndWake(() => messages.add(sent)),
    receive: (options) => call(file, () => receive(options)),
    check: () => call(file, () => void messages.anyReady()),
    // Deleting frees the message's group.
    delete: (receipt) => changeAndWake(() => messages.remove(receipt)),
    listDead: (limit) => call(file, () => messages.listDead(limit)),
    resendDead: (limit) => changeAndWake(() => messages.resendDead(limit)),
  });
}
