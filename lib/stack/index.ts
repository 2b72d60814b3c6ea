/** `gossamer-crawler/cdk`: the construct, and a stack that holds it alone. */
export { Gossamer, type GossamerProps, type SearchSize } from './gossamer.ts';
export { GossamerStack } from './stack.ts';
