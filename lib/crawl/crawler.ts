import type { Runtime } from '../jobs/runtime.ts';
import { parseSubject } from '../jobs/subjects.ts';
import type { TurnHandler } from '../jobs/turn.ts';
import type { OperatorSettings } from '../operator.ts';
import type { WebClient } from '../web/client.ts';
import { createWebClient } from '../web/http.ts';
import type { CrawlTools } from './context.ts';
import { takeCrawlTurn } from './crawl-turn.ts';
import { takeHostTurn } from './host-turn.ts';
import { createPlans } from './plan.ts';
import type { Reader } from './reading/reader.ts';
import { createThreadReader } from './reading/threads.ts';

export interface CrawlerOptions {
  operator: OperatorSettings;
  web?: WebClient;
  reader?: Reader;
}

export interface Crawler {
  takeTurn: TurnHandler;
  close(): Promise<void>;
}

function oneAtATime(): CrawlTools['apart'] {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => {});
    return result;
  };
}

/** Make one for each process: it keeps connections, DNS answers and reading threads warm between turns. */
export function createCrawler(runtime: Runtime, options: CrawlerOptions): Crawler {
  const { operator, web = createWebClient({ operator }), reader = createThreadReader() } = options;
  const tools: CrawlTools = {
    runtime,
    operator,
    web,
    reader,
    plans: createPlans(runtime.backend),
    apart: oneAtATime(),
  };
  return {
    takeTurn(turn) {
      const { kind, name } = parseSubject(turn.subject);
      return kind === 'host' ? takeHostTurn(tools, turn, name) : takeCrawlTurn(runtime, turn, name);
    },
    async close() {
      web.close();
      await reader.close();
    },
  };
}
