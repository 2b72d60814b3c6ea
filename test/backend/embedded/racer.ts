/** A process that opens the folder when it is told to, races the others on it, and reports what it won. */

import { once } from 'node:events';
import { openEmbeddedBackend } from '../../../lib/backend/embedded/open.ts';

const [folder = '', rounds] = process.argv.slice(2);
process.send?.('ready');
await once(process, 'message');

const { table, turns, close } = openEmbeddedBackend(folder);
const won: string[] = [];
const received: string[] = [];
for (let round = 0; round < Number(rounds); round++) {
  const sk = String(round);
  await table.update({ pk: 'counter', sk: 'all' }, { add: { n: 1 } });
  if (await table.put({ pk: 'prize', sk }, { absent: 'pk' })) won.push(sk);
  await turns.send([{ body: sk, group: sk }]);
  for (const { body } of await turns.receive({ max: 1, waitMs: 0, visibilityMs: 600_000 })) received.push(body);
}
await close();
process.stdout.write(JSON.stringify({ won, received }));
process.disconnect?.();
