/** Joins objects inside S3, as a multipart upload whose parts are copies, so that no byte passes through the caller. */
import {
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  PutObjectCommand,
  type S3Client,
  UploadPartCopyCommand,
} from '@aws-sdk/client-s3';
import type { Blobs, Join } from '../blobs.ts';
import { inParallel } from './batches.ts';
import { isNamed, request } from './client.ts';

const COPIES_A_STEP = 32;
const SLOW_COPY_MS = 30_000;

type Place = { client: S3Client; Bucket: string; resource: string; get: Blobs['get'] };
type Upload = { id?: string; etags: (string | undefined)[] };

/** Gives the upload as it then is, or undefined once it is complete. */
async function carryOn(place: Place, { key: Key, sources }: Join, upload: Upload): Promise<Upload | undefined> {
  const { client, Bucket, resource } = place;
  const target = { Bucket, Key, UploadId: upload.id };
  const etags = [...upload.etags];
  await inParallel([...sources.entries()].slice(etags.length, etags.length + COPIES_A_STEP), async ([i, source]) => {
    const copy = new UploadPartCopyCommand({ ...target, PartNumber: i + 1, CopySource: `${Bucket}/${source}` });
    const copied = await request(resource, (options) =>
      client.send(copy, { ...options, requestTimeout: SLOW_COPY_MS }),
    );
    etags[i] = copied.CopyPartResult?.ETag;
  });
  if (etags.length < sources.length) return { ...upload, etags };
  const Parts = etags.map((ETag, i) => ({ ETag, PartNumber: i + 1 }));
  const complete = new CompleteMultipartUploadCommand({ ...target, MultipartUpload: { Parts } });
  await request(resource, (options) => client.send(complete, { ...options, requestTimeout: SLOW_COPY_MS }));
  return undefined;
}

export async function joinStep(place: Place, join: Join): Promise<string | undefined> {
  const { client, Bucket, resource } = place;
  const { key: Key, headers, progress } = join;
  const object = {
    Bucket,
    Key,
    ContentType: headers['content-type'],
    ContentDisposition: headers['content-disposition'],
  };
  if (join.sources.length === 0) {
    await request(resource, (options) =>
      client.send(new PutObjectCommand({ ...object, Body: new Uint8Array() }), options),
    );
    return undefined;
  }
  if (!progress) {
    const begun = await request(resource, (options) => client.send(new CreateMultipartUploadCommand(object), options));
    return JSON.stringify({ id: begun.UploadId, etags: [] } satisfies Upload);
  }
  try {
    const upload = await carryOn(place, join, JSON.parse(progress));
    return upload && JSON.stringify(upload);
  } catch (error) {
    if (!isNamed(Object(error).cause, 'NoSuchUpload')) throw error;
    // Either an earlier try completed it, or the bucket's lifecycle rule gave up on it.
    const isThere = await place.get(Key, { offset: 0, length: 0 });
    return isThere ? undefined : joinStep(place, { ...join, progress: undefined });
  }
}
