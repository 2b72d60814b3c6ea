import type { Runtime } from '../jobs/runtime.ts';
import { wake } from '../jobs/wake.ts';
import { eventId, type Parcel, type StoredEvent, writeOutbox } from '../store/events.ts';
import { ordinal } from '../store/keys.ts';
import { LOG_SUBJECT } from './sources.ts';

export interface NewEvent {
  /** Tells it from every other event of its source. */
  key: string;
  type: string;
  at: number;
  data: object;
}

/** A parcel becomes one table item. */
const PARCEL_EVENTS = 100;
const PARCEL_BYTES = 64_000;

function* parcelsOf(source: string, all: Iterable<StoredEvent>): Generator<Parcel> {
  let events: StoredEvent[] = [];
  let bytes = 0;
  for (const event of all) {
    events.push(event);
    bytes += Buffer.byteLength(event.data);
    if (events.length < PARCEL_EVENTS && bytes < PARCEL_BYTES) continue;
    yield { source, events };
    events = [];
    bytes = 0;
  }
  if (events.length > 0) yield { source, events };
}

/** Durable once it returns. Anyone may emit the same events again: the log takes each key of a source once. */
export async function emitEvents(runtime: Runtime, source: string, events: NewEvent[]): Promise<void> {
  if (events.length === 0) return;
  const byKey = new Map(
    events.map(({ key, type, at, data }) => [key, { id: eventId(source, key), type, at, data: JSON.stringify(data) }]),
  );
  const name = `${ordinal(runtime.clock.now())}#${runtime.token()}`;
  await writeOutbox(runtime.backend.table, name, [...parcelsOf(source, byKey.values())]);
  await wake(runtime, [LOG_SUBJECT]);
}
