import { randomBytes } from 'node:crypto';
import { beforeEach, describe, expect, test } from 'vitest';
import { MIN_JOINED_BYTES } from '../../lib/backend/limits.ts';
import { BACKENDS } from '../support/backends.ts';

describe.each(BACKENDS)('the $name blobs', ({ open }) => {
  let blobs;
  beforeEach(async () => {
    ({ blobs } = await open());
  });

  const putAll = (keys) => Promise.all(keys.map((key) => blobs.put(key, Buffer.from(key))));

  async function listAll(prefix, limit, after) {
    const { keys, next } = await blobs.list(prefix, { after, limit });
    expect(keys.length).toBeLessThanOrEqual(limit);
    return next === undefined ? keys : [...keys, ...(await listAll(prefix, limit, next))];
  }

  const HEADERS = { 'content-type': 'text/csv', 'content-disposition': 'attachment' };

  test('joins blobs in their order, though each step is taken twice', async () => {
    const parts = [randomBytes(MIN_JOINED_BYTES), Buffer.from('end')];
    await Promise.all([blobs.put('b', parts[0]), blobs.put('a', parts[1])]);
    const join = { key: 'whole', sources: ['b', 'a'], headers: HEADERS };
    do {
      await blobs.join(join);
      join.progress = await blobs.join(join);
    } while (join.progress);
    expect((await blobs.get('whole')).equals(Buffer.concat(parts))).toBe(true);
  });

  test('joins nothing to an empty blob, and refuses a small blob that is not the last', async () => {
    expect(await blobs.join({ key: 'none', sources: [], headers: HEADERS })).toBeUndefined();
    expect(await blobs.get('none')).toHaveLength(0);
    await putAll(['a', 'b']);
    const join = { key: 'whole', sources: ['a', 'b'], headers: HEADERS };
    await expect(blobs.join(join).then((progress) => blobs.join({ ...join, progress }))).rejects.toThrow(/size/);
    expect(await blobs.get('whole')).toBeUndefined();
  });

  test('gives back the bytes of the last put, be they many, few or none', async () => {
    for (const bytes of [randomBytes(3_000_000), Uint8Array.of(1, 2, 3, 4).subarray(1, 3), new Uint8Array()]) {
      await blobs.put('crawl=1/a_b-c.warc.gz', bytes);
      expect((await blobs.get('crawl=1/a_b-c.warc.gz')).equals(bytes)).toBe(true);
    }
  });

  test('a key that was never put is missing, even above or below one that was', async () => {
    await putAll(['a/b']);
    for (const key of ['x', 'a', 'a/b/c']) {
      expect(await blobs.get(key)).toBeUndefined();
      expect(await blobs.get(key, { offset: 0, length: 0 })).toBeUndefined();
    }
  });

  test('a range is cut at the end of the blob', async () => {
    await blobs.put('digits', Buffer.from('0123456789'));
    const read = async (offset, length) => String(await blobs.get('digits', { offset, length }));
    expect(await Promise.all([read(0, 1), read(3, 4), read(8, 1e12), read(4, 0), read(10, 1), read(99, 1)])).toEqual([
      '0',
      '3456',
      '89',
      '',
      '',
      '',
    ]);
  });

  test('a reader finds one whole blob while writers race', async () => {
    const versions = [1, 2, 3, 4].map((n) => Buffer.alloc(n * 300_000, n));
    await blobs.put('raced', versions[0]);
    let writing = true;
    const writes = Promise.all(versions.map((bytes) => blobs.put('raced', bytes))).finally(() => {
      writing = false;
    });
    while (writing) {
      const found = await blobs.get('raced');
      expect(versions.some((bytes) => bytes.equals(found))).toBe(true);
    }
    await writes;
  });

  test('lists all depths under a prefix in byte order, from any key on', async () => {
    // No `=` or `_`: fauxqs sorts by locale, which puts those two elsewhere than S3 does.
    const ordered = ['p/a-b', 'p/a./x', 'p/a.b', 'p/a/b/c', 'p/a/z', 'p/a0', 'p/a10', 'p/a9', 'p/aux.example/1', 'p/b'];
    await putAll([...ordered, 'p-x', 'pp/a']);
    for (const limit of [1, 3, 10, 5000]) expect(await listAll('p/', limit)).toEqual(ordered);
    expect(await listAll('p/', 2, 'p/a/c')).toEqual(ordered.slice(4));
    expect(await listAll('p/a/', 10)).toEqual(['p/a/b/c', 'p/a/z']);
    expect(await blobs.list('none/', { limit: 1 })).toStrictEqual({ keys: [] });
  });

  test('deletes any number of keys, missing ones included, and nothing below them', async () => {
    await putAll(['p/a/1', 'p/a/2', 'p/b/1']);
    await blobs.delete([]);
    await blobs.delete(['p/a/1', 'p/b', ...Array.from({ length: 1100 }, (_, n) => `p/none/${n}`), 'p/a/2', 'p/a/2']);
    expect(await listAll('p/', 10)).toEqual(['p/b/1']);
  });

  test('a put succeeds while its neighbours are deleted', async () => {
    async function churn(key) {
      for (let round = 0; round < 25; round++) {
        await putAll([key]);
        expect(String(await blobs.get(key))).toBe(key);
        await blobs.delete([key]);
      }
    }
    await Promise.all(['p/a/b/1', 'p/a/b/2', 'p/a/c/3'].map(churn));
  });

  test.each(['', '/a', 'a/', 'a//b', '../a', 'a/./b', 'a\\b', 'A', 'é', `${'a/'.repeat(512)}a`])(
    'refuses a malformed key (%#)',
    async (key) => {
      const calls = [
        blobs.put(key, Buffer.of(1)),
        blobs.get(key),
        blobs.delete([key]),
        blobs.list(`${key}/`, { limit: 1 }),
      ];
      await Promise.all(calls.map((call) => expect(call).rejects.toMatchObject({ code: 'invalid' })));
    },
  );
});
