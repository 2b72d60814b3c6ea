import { once } from 'node:events';
import { Command, InvalidArgumentError } from 'commander';
import { GossamerError } from '../../lib/errors.ts';
import { OPERATOR_NAMES, operatorFromEnv } from '../../lib/operator.ts';
import { startRehearsal } from './rehearsal.ts';

interface Flags {
  port: number;
  allowCidr?: string[];
}

function parsePort(typed: string): number {
  if (/^\d+$/.test(typed) && Number(typed) <= 65_535) return Number(typed);
  throw new InvalidArgumentError('It must be a whole number from 0 to 65535.');
}

function readFlags(): Flags {
  const command: Command = new Command('npm run rehearse --')
    .description("Runs the AWS stack on this machine, with no account. The API's key is GOSSAMER_API_KEY.")
    .option('--port <N>', 'the port of the API; 0 picks a free one', parsePort, 0)
    .option('--allow-cidr <CIDR>', 'a private range that may be crawled; repeatable', (cidr, all: string[] = []) => [
      ...all,
      cidr,
    ])
    .showSuggestionAfterError(false)
    .exitOverride(({ exitCode }) => process.exit(exitCode && 2));
  return command.parse().opts<Flags>();
}

async function rehearse({ port, allowCidr = [] }: Flags, signal: AbortSignal): Promise<void> {
  const { allowCidrs } = operatorFromEnv({ [OPERATOR_NAMES.allowCidrs.variable]: allowCidr.join() });
  const apiKey = process.env.GOSSAMER_API_KEY || undefined;
  const rehearsal = await startRehearsal({ port, apiKey, allowCidrs, signal, onLog: console.error });
  if (!signal.aborted) {
    if (!apiKey) console.log(`GOSSAMER_API_KEY=${rehearsal.apiKey}`);
    console.log(`listening on ${rehearsal.url}`);
    await once(signal, 'abort');
  }
  await rehearsal.stop();
}

const ending = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => ending.abort());
// Whoever read the output has gone.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => ending.abort());

try {
  await rehearse(readFlags(), ending.signal);
} catch (error) {
  if (!ending.signal.aborted) {
    if (!(error instanceof GossamerError)) throw error;
    console.error(`error: ${error.message}`);
    process.exitCode = error.code === 'invalid' ? 2 : 1;
  }
}
