/** A subject is whatever takes turns under a lease: a host, or a crawl's own housekeeping. It is a turn message's body. */

const KINDS = ['host', 'crawl'] as const;
export type SubjectKind = (typeof KINDS)[number];

export const hostSubject = (host: string): string => `host:${host}`;
export const crawlSubject = (id: string): string => `crawl:${id}`;

export function parseSubject(subject: string): { kind: SubjectKind; name: string } {
  const kind = KINDS.find((each) => subject.startsWith(`${each}:`));
  if (!kind) throw new Error(`${JSON.stringify(subject.slice(0, 100))} names no host and no job`);
  return { kind, name: subject.slice(kind.length + 1) };
}
