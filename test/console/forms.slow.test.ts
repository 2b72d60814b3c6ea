import { testForms } from './forms.ts';
import { useEmbeddedServer } from './harness.ts';
import { testOperating } from './operating.ts';

const served = useEmbeddedServer();

testForms(served);
testOperating(served);
