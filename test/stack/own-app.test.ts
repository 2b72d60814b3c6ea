import { App, CfnParameter, NestedStack, RemovalPolicy, Stack } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { Vpc } from 'aws-cdk-lib/aws-ec2';
import { Domain, EngineVersion } from 'aws-cdk-lib/aws-opensearchservice';
import { Construct } from 'constructs';
import { expect, it } from 'vitest';
import { Gossamer } from '../../lib/stack/gossamer.ts';
import { stackOf } from './synth.ts';

/** With none of this project's feature flags. */
const newStack = (props = {}) => new Stack(new App({ context: { 'aws:cdk:bundling-stacks': [] } }), 'Shop', props);
const newDomain = (stack, props = {}) => new Domain(stack, 'Ours', { version: EngineVersion.OPENSEARCH_3_5, ...props });

/** All that two deployments in one account could fight over. */
function namesOf(stack) {
  const template = Template.fromStack(stack);
  const all = (type) => Object.values(template.findResources(type)).map((resource) => resource.Properties);
  const searchers = all('AWS::Lambda::Function')
    .map((each) => each.Environment.Variables)
    .filter((variables) => variables.POWERTOOLS_SERVICE_NAME === 'gossamer-api');
  return [
    ...searchers.flatMap((each) => [`index ${each.GOSSAMER_SEARCH_INDEX}`, `metrics ${each.GOSSAMER_DEPLOYMENT}`]),
    ...all('AWS::ApiGateway::RestApi').map((api) => `api ${api.Name}`),
    ...all('AWS::CloudWatch::Dashboard').map((dashboard) => JSON.stringify(dashboard.DashboardName)),
  ];
}

it('stands twice in a stack, under a construct and in a nested stack, on one domain and with no name in common', () => {
  const stack = newStack();
  const nested = new NestedStack(stack, 'Nested');
  const searchDomain = newDomain(stack);
  for (const scope of [stack, new Construct(stack, 'Team'), nested]) new Gossamer(scope, 'Crawler', { searchDomain });
  new Gossamer(stack, 'crawler', { searchDomain });

  const names = [...namesOf(stack), ...namesOf(nested)];
  expect(new Set(names).size).toBe(16);
  for (const name of names.filter((each) => each.startsWith('index'))) expect(name).toMatch(/^index shop-[a-z0-9-]+$/);
  Template.fromStack(stack).resourceCountIs('AWS::OpenSearchService::Domain', 1);
  expect(Template.fromStack(stack).findOutputs('*')).toEqual({});
});

it('gives each stage a stack and names of its own', () => {
  const stacks = ['dev', 'stage', 'prod'].map((stage) => stackOf({ stage }));
  expect(stacks.map((stack) => stack.stackName)).toEqual(['Test-dev', 'Test-stage', 'Test-prod']);
  expect(new Set(stacks.flatMap(namesOf)).size).toBe(12);
});

it("takes values from the stack's parameters", () => {
  const stack = newStack();
  new Gossamer(stack, 'Crawler', {
    alarmEmail: new CfnParameter(stack, 'Email').valueAsString,
    fetcherConcurrency: new CfnParameter(stack, 'Fetchers', { type: 'Number' }).valueAsNumber,
  });
  const template = Template.fromStack(stack);
  template.hasResourceProperties('AWS::SNS::Subscription', { Endpoint: { Ref: 'Email' } });
  template.hasResourceProperties('AWS::Lambda::EventSourceMapping', {
    ScalingConfig: { MaximumConcurrency: { Ref: 'Fetchers' } },
  });
});

it.each([
  [
    /leave it out, or leave out searchDomain/,
    (stack) => ({ searchDomain: newDomain(stack), searchSize: { nodes: 3 } }),
  ],
  [
    /give one with a public endpoint/,
    (stack) => ({ searchDomain: newDomain(stack, { vpc: new Vpc(stack, 'Vpc', { maxAzs: 1 }) }) }),
  ],
  [
    /must be in the stack's region, us-east-1, not "eu-west-1"/,
    (stack) => ({
      searchDomain: Domain.fromDomainEndpoint(stack, 'Far', 'https://search-far-abc123.eu-west-1.es.amazonaws.com'),
    }),
  ],
  [
    /import it with Domain.fromDomainAttributes/,
    (stack) => ({
      searchDomain: Domain.fromDomainEndpoint(stack, 'Near', 'https://search-near-abc123.us-east-1.es.amazonaws.com'),
    }),
  ],
  [/removalPolicy must be RETAIN, /, () => ({ removalPolicy: RemovalPolicy.SNAPSHOT })],
])('refuses at synth with %s', (message, propsFor) => {
  const stack = newStack({ env: { region: 'us-east-1' } });
  expect(() => new Gossamer(stack, 'Crawler', propsFor(stack))).toThrow(message);
});
