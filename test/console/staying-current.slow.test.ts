import { useEmbeddedServer } from './harness.ts';
import { testStayingCurrent } from './staying-current.ts';

testStayingCurrent(useEmbeddedServer());
