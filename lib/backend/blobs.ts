/** The blob port: S3 on AWS, files when embedded. Keys are segments of `[a-z0-9._=-]`, joined by `/`. */

export interface ByteRange {
  offset: number;
  length: number;
}

export interface BlobPage {
  keys: string[];
  /** The `after` of the following page; missing at the end. */
  next?: string;
}

export interface Blobs {
  /** Atomic and durable: a reader finds the whole blob or none, whenever the writer dies. */
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** Undefined where there is no such blob. A range is cut at the blob's end. */
  get(key: string, range?: ByteRange): Promise<Buffer | undefined>;
  /** Keys under `prefix`, which ends in `/`, in byte order. */
  list(prefix: string, options: { after?: string; limit: number }): Promise<BlobPage>;
  /** Any number of keys. A missing one is no error. */
  delete(keys: string[]): Promise<void>;
}
