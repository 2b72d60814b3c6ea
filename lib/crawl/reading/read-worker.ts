/** The entry point of a reading thread. It answers each request in order, after one `ready`. */
import { parentPort } from 'node:worker_threads';
import { readPage } from './read-page.ts';
import type { ReadRequest } from './reader.ts';

parentPort?.on('message', (request: ReadRequest) => parentPort?.postMessage(readPage(request)));
parentPort?.postMessage('ready');
