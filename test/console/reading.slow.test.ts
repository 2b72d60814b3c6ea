import { useEmbeddedServer } from './harness.ts';
import { testReadingJobs } from './reading-jobs.ts';
import { testReadingViews } from './reading-views.ts';

const served = useEmbeddedServer();
testReadingViews(served);
testReadingJobs(served);
