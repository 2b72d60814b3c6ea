/** What the crawler needs of the web. `createWebClient` in `client.ts` is the real one. */

export interface WebRequest {
  url: string;
  /** Sent as well as the client's own. Names are in lower case. */
  headers?: Record<string, string>;
  /** Of the body, after content decoding. */
  maxBytes: number;
  /** Gives the first `maxBytes` of a longer body, in place of a `too_large` failure. */
  truncate?: boolean;
  /** Asked at a 2xx answer's headers. False drops the body unread, as a `content_type` failure. */
  wants?: (contentType: string | null) => boolean;
  /** The error statuses whose HTML is read too, as far as it can be. */
  errorPages?: number[];
  /** Called last thing before the request is written. If it throws, nothing is. */
  beforeSend?: () => void;
  /** Called once the request has been written to the connection: the nearest we get to when the host sees it. */
  onSent?: () => void;
  /** Ends the request as an `aborted` failure. */
  signal?: AbortSignal;
}

export interface WebPost extends Pick<WebRequest, 'url' | 'headers' | 'signal'> {
  body: Buffer;
  /** In place of the client's own. */
  timeoutMs?: number;
}

export interface WebResponse {
  kind: 'response';
  status: number;
  statusText: string;
  /** In the order served, names in lower case. */
  headers: [name: string, value: string][];
  /** The `Content-Type` header whole, parameters included. */
  contentType: string | null;
  /** The `Location` header, decoded as a browser would, and not yet resolved. */
  location: string | null;
  /** After content decoding. Empty unless the status is 2xx, or one of the request's `errorPages`. */
  body: Buffer;
}

export type FailureReason =
  | 'timeout'
  | 'dns'
  | 'tls'
  | 'connection'
  | 'unreadable'
  | 'private_address'
  | 'blocked'
  | 'too_large'
  | 'content_type'
  | 'aborted';

export interface WebFailure {
  kind: 'failure';
  reason: FailureReason;
  /** One line for a user that names the cause, and the setting that would mend it where there is one. */
  message: string;
  /** Where the headers had arrived. */
  status?: number;
  contentType?: string | null;
}

export interface WebClient {
  /** Exactly one request: it follows no redirect and retries nothing, since each would spend the host's budget. Never throws. */
  get(request: WebRequest): Promise<WebResponse | WebFailure>;
  /** As `get`, under the same address rules, but to any host, approved or not. The answer's body is dropped. */
  post(request: WebPost): Promise<WebResponse | WebFailure>;
  /** Whether every address of the host is a private one that the operator allowed. False where it has none. */
  isPrivate(host: string): Promise<boolean>;
  close(): void;
}
