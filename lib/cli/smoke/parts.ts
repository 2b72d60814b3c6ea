import { messageOf } from '../../errors.ts';

const API_LOG = "the API's log (the api function's, or the stderr of `serve`)";

/** The parts that a smoke test can blame, each with what to look at. */
export const LOOK_AT = {
  gateway: "the URL, which on AWS ends in the stage, and whether `serve` or the stack's API Gateway is up",
  api: API_LOG,
  key: "GOSSAMER_API_KEY: the stack's outputs have the command that fetches it, and `serve` says where it keeps its own",
  table: `the DynamoDB table or the data folder, and ${API_LOG}`,
  blobs: `the S3 bucket or the data folder, and ${API_LOG}`,
  index: `the OpenSearch domain's health and access policy or the data folder, and ${API_LOG}`,
  turns_queue: `the SQS queue of turns or the data folder, and ${API_LOG}`,
  documents_queue: `the SQS queue of documents or the data folder, and ${API_LOG}`,
  seed: 'the seed: it must be a page with text that the workers can reach and that robots.txt allows',
  fetcher: "the fetcher function's log, throttles and event source, or whether a worker runs on the data folder",
  indexer: "the indexer function's log and event source or the workers' log, and the dead letters",
  scheduler: "the scheduler function's log and its rule, or the workers' log",
  search: `the search index, which \`reindex\` rebuilds, and ${API_LOG}`,
} as const;

export type Part = keyof typeof LOOK_AT;

export class PartFailed extends Error {
  override readonly name = 'PartFailed';
  readonly part: Part;

  constructor(part: Part, message: string) {
    super(message);
    this.part = part;
  }
}

/** For `catch`. */
export function blame(part: Part): (error: unknown) => never {
  return (error) => {
    throw new PartFailed(part, messageOf(error));
  };
}
