import { useRehearsal } from '../rehearsal/rehearsed.ts';
import { describeWithOpenSearch } from '../support/needs.ts';
import { testCrawlViews } from './crawl-views.ts';

describeWithOpenSearch("the console, under the stack's stage prefix", () => testCrawlViews(useRehearsal()));
