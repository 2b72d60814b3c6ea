import { type Client, createClient } from '../../api/client/client.ts';
import { ApiError } from '../../api/error.ts';
import { GossamerError } from '../../errors.ts';
import type { Crawl } from '../../model.ts';
import { PRACTICE } from '../../reader/practice.ts';
import type { Reader } from '../../reader/reader.ts';
import { apiKeyFromEnv, apiUrlOf, type CommonOptions, usageError } from '../options/common.ts';
import { commandLine } from '../options/invocation.ts';
import { allPausedLine } from '../output/describe.ts';
import { requestLog } from '../output/log.ts';
import { note } from '../output/terminal.ts';
import type { Folder } from './data-folder.ts';

/** What a command works on: a data folder, or a running API. */
export interface Session {
  options: CommonOptions;
  client: Client;
  /** The folder's path or the API's URL. */
  place: string;
  folder?: Folder;
  /** For the folder's workers, where the command is sure to fetch. */
  reader?: Reader;
}

/** Opens the data folder or connects to the API, runs `use`, and rewords the API's errors for the command line. */
export async function withSession<T>(
  options: CommonOptions,
  use: (session: Session) => Promise<T>,
  { create = false, fetches = false } = {},
): Promise<T> {
  const baseUrl = apiUrlOf(options);
  const run = (session: Session): Promise<T> =>
    use(session).catch(async (error) => {
      if (!(error instanceof ApiError)) throw error;
      const { reworded } = await import('./api-errors.ts');
      throw await reworded(session, error);
    });
  if (baseUrl) return run({ options, place: baseUrl, client: remoteClient(baseUrl) });
  const reader = fetches ? await startReader() : undefined;
  const { withFolder } = await import('./data-folder.ts');
  return withFolder(options, { create, log: requestLog }, (folder) =>
    run({ options, place: folder.path, client: folder.client, folder, reader }),
  );
}

/** Its thread loads and practises on the second core while this one loads the rest. */
async function startReader(): Promise<Reader> {
  const reader = (await import('../../reader/threads.ts')).createThreadReader();
  reader.warmUp(PRACTICE);
  return reader;
}

function remoteClient(baseUrl: string): Client {
  const apiKey = apiKeyFromEnv();
  if (!apiKey) throw usageError(`Set GOSSAMER_API_KEY to the key of the API at ${baseUrl}`);
  return createClient({ baseUrl, apiKey });
}

export async function noteIfAllPaused({ client, options }: Session): Promise<void> {
  if ((await client.getStatus()).paused) note(allPausedLine(options));
}

/** Finds the crawl with this id or name, else the latest. */
export async function findCrawl({ client, options, place }: Session, ref: string | undefined): Promise<Crawl> {
  if (ref !== undefined) return client.getCrawl(ref);
  const [latest] = (await client.listCrawls({ limit: 1 })).items;
  if (latest) return latest;
  throw new GossamerError('not_found', `There is no crawl in ${place} yet: ${commandLine(options, 'crawl', 'URL')}`);
}
