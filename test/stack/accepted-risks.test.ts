import { Bucket } from 'aws-cdk-lib/aws-s3';
import { AwsSolutionsChecks } from 'cdk-nag';
import { expect, it } from 'vitest';
import { propertiesOf, stackOf, synth } from './synth.ts';

function findingsOf(stack) {
  return new AwsSolutionsChecks()
    .validateScope(stack)
    .violations.flatMap(({ ruleName, violatingResources }) =>
      violatingResources.map(({ constructPath }) => `${ruleName} ${constructPath}`),
    );
}

it.each(['dev', 'stage', 'prod'])('leaves cdk-nag nothing to report in %s', (stage) => {
  expect(findingsOf(stackOf({ stage, alarmEmail: 'oncall@example.com' }))).toEqual([]);
});

it("excuses nothing of the user's own", () => {
  const stack = stackOf();
  new Bucket(stack, 'Mine');
  expect(findingsOf(stack)).toContain('AwsSolutions-S1 Test/Mine/Resource');
});

it('hides no grant on every resource behind the excuse for wildcards', () => {
  const statements = propertiesOf(synth(), 'AWS::IAM::Policy').flatMap((policy) => policy.PolicyDocument.Statement);
  const resources = statements.flatMap((statement) => statement.Resource);
  expect(resources).not.toHaveLength(0);
  expect(resources.filter((resource) => !/"Fn::GetAtt"|"Ref"/.test(JSON.stringify(resource)))).toEqual([]);
});
