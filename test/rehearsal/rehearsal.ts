import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GossamerError, messageOf } from '../../lib/errors.ts';
import { startOpenSearch } from '../support/opensearch.ts';
import { deploy } from './deploy.ts';
import { assertAnswers, removeIndexes } from './domain.ts';
import { json, listen, type Responder } from './http.ts';
import { synthesize } from './synthesize.ts';
import type { Template } from './template.ts';

export interface RehearsalOptions {
  /** By default, a free one. */
  port?: number;
  /** By default, a random one. */
  apiKey?: string;
  allowCidrs?: string[];
  /** Takes each line that a function logs, and each failed invocation. By default they are dropped. */
  onLog?: (line: string) => void;
  /** Changes the template between synthesis and deploy. */
  editTemplate?: (template: Template) => void;
  /** Gives up starting. */
  signal?: AbortSignal;
}

export interface Rehearsal {
  /** The API's base URL, with the stage. */
  url: string;
  apiKey: string;
  stop(): Promise<void>;
}

/** Synthesizes the stack and runs it on this machine. If that fails, it first stops all that it had started. */
export async function startRehearsal(options: RehearsalOptions = {}): Promise<Rehearsal> {
  const { port = 0, apiKey = randomBytes(20).toString('hex'), allowCidrs, onLog = () => {}, signal } = options;
  const started = new AsyncDisposableStack();
  try {
    // The port comes first, so that one in use is reported before the slow steps.
    let respond: Responder = async () => json(503, { message: 'The rehearsal is starting' });
    const front = started.use(await listen(port, (request, body) => respond(request, body)));

    // Outside the project, a bundle cannot reach node_modules for what it lacks.
    const folder = await mkdtemp(join(tmpdir(), 'gossamer-rehearsal-'));
    started.defer(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
    const searchIndex = `rehearsal-${randomBytes(8).toString('hex')}`;
    const assembly = await synthesize(folder, { searchIndex, ...(allowCidrs?.length && { allowCidrs }) }, signal);
    options.editTemplate?.(assembly.template);

    const openSearch = await startOpenSearch().catch((error) => {
      throw new GossamerError('unavailable', messageOf(error));
    });
    started.defer(() => openSearch.stop());
    await assertAnswers(openSearch.url);
    started.defer(() =>
      removeIndexes(openSearch.url, searchIndex).catch((error) => onLog(`${searchIndex} stays: ${messageOf(error)}`)),
    );
    signal?.throwIfAborted();

    const { stage, gateway } = await deploy(assembly, { openSearchUrl: openSearch.url, apiKey, onLog, started });
    respond = gateway;
    return { url: `${front.origin}/${stage}`, apiKey, stop: () => started.disposeAsync() };
  } catch (error) {
    await started.disposeAsync();
    throw error;
  }
}
