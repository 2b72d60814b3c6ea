/** Where Gossamer departs from cdk-nag's AWS Solutions rules, and why. They hold in any app that runs those rules. */

import { Validations } from 'aws-cdk-lib';
import type { Construct } from 'constructs';

const NO_LOG_ROLE = "Needs API Gateway's log role, which is one for the whole region and which a new account lacks.";
const KEY_IN_FUNCTION = 'The function checks the key in x-api-key, as it does on a laptop.';
const NO_DOMAIN_POLICY = 'The domain has no policy, so it refuses all but signed requests that IAM allows.';
const FUNCTION = {
  Function: { L1: 'Node 24 is the runtime that the tests run.' },
  Role: { IAM5: "Object keys and index names are made at run time. No wildcard reaches beyond this deployment's own." },
};

/** Reasons by rule, under the path of the construct that they hold for. */
const RISKS: Record<string, Record<string, string>> = {
  'Archive/Bucket': { S1: "Only this deployment's functions are granted access, and each batch is logged." },
  'Search/Domain': {
    OS1: 'A VPC needs a service-linked role that a new account lacks, and a NAT gateway for the functions.',
    OS3: `Functions outside a VPC have no fixed address. ${NO_DOMAIN_POLICY}`,
    OS4: 'Three data nodes keep a quorum through the loss of a zone, and one index needs no masters of its own.',
    OS5: NO_DOMAIN_POLICY,
    OS7: 'Only a lone node lacks zones. Its index can be rebuilt from the table and the bucket.',
    OS9: "Slow logs need one of the ten log resource policies that a region allows, and would hold users' queries.",
  },
  'Api/Key': { SMG4: 'Clients hold the key, so a rotation that they do not know of would lock them out.' },
  'Api/Gateway': {
    APIG1: NO_LOG_ROLE,
    APIG2: 'The function checks each request against its schema, and says what is wrong.',
    APIG3:
      'The stage is throttled and needs a key. A web ACL is billed by the month, and can be attached to the stage.',
    APIG4: KEY_IN_FUNCTION,
    APIG6: NO_LOG_ROLE,
    COG4: KEY_IN_FUNCTION,
  },
  'Scheduler/TickRole': { IAM5: 'The wildcard covers the versions of the one function that the schedule invokes.' },
  'Renderer/Function': FUNCTION.Function,
  ...Object.fromEntries(
    ['Fetcher', 'Indexer', 'Scheduler', 'Api', 'Progress'].flatMap((name) =>
      Object.entries(FUNCTION).map(([part, reasons]) => [`${name}/${part}`, reasons]),
    ),
  ),
};

export function acceptRisks(gossamer: Construct): void {
  for (const construct of gossamer.node.findAll()) {
    const reasons = RISKS[construct.node.path.slice(gossamer.node.path.length + 1)] ?? {};
    for (const [rule, reason] of Object.entries(reasons)) {
      Validations.of(construct).acknowledge({ id: `AwsSolutions-${rule}`, reason });
    }
  }
}
