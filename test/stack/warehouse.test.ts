import { expect, it } from 'vitest';
import { propertiesOf, synth } from './synth.ts';

const template = synth();
const namesOf = (made) => [
  propertiesOf(made, 'AWS::Glue::Database')[0].DatabaseInput.Name,
  propertiesOf(made, 'AWS::Athena::WorkGroup')[0].Name,
];

it('gives each stage a database and a workgroup of its own, named so that SQL needs no quotes', () => {
  const names = namesOf(template);
  expect(new Set([...names, ...namesOf(synth({ stage: 'prod' }))]).size).toBe(4);
  expect(names[0]).toMatch(/^[a-z][a-z0-9_]+$/);
});

it('limits scans, encrypts results, and expires them but never the rows', () => {
  const [{ WorkGroupConfiguration: group }] = propertiesOf(template, 'AWS::Athena::WorkGroup');
  expect(group).toMatchObject({
    EnforceWorkGroupConfiguration: true,
    BytesScannedCutoffPerQuery: 1e11,
    ResultConfiguration: { EncryptionConfiguration: { EncryptionOption: 'SSE_S3' } },
  });
  const results = group.ResultConfiguration.OutputLocation['Fn::Join'][1].at(-1).slice(1);
  const { Rules } = propertiesOf(template, 'AWS::S3::Bucket')[0].LifecycleConfiguration;
  expect(Rules).toContainEqual(expect.objectContaining({ Prefix: results, ExpirationInDays: 7 }));
  expect(Rules.filter(({ Prefix = '' }) => /^(warehouse|outbox|$)/.test(Prefix))).toEqual([]);
});
