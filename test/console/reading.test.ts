import { useEmbeddedServer } from './harness.ts';
import { testReadingViews } from './reading-views.ts';

testReadingViews(useEmbeddedServer());
