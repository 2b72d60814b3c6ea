/** The entry point of the thread that extracts for `POST /extract`. */
import { type MessagePort, parentPort } from 'node:worker_threads';
import { extractArticle } from '../extract/article/index.ts';

const port = parentPort as MessagePort;
port.on('message', (source) => port.postMessage(extractArticle(source)));
port.postMessage('ready');
