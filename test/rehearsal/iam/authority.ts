/** Decides what the template's roles may do, with an offline IAM simulator, and keeps a record of it. */
import { runSimulation } from '@cloud-copilot/iam-simulate';
import { ACCOUNT, type Deployment, miswired } from '../template.ts';
import { resourcePolicyOf, roleOf } from './policies.ts';

export interface Need {
  action: string;
  resource: string;
}

export interface Decision extends Need {
  /** The logical id of the function or schedule whose role was used. */
  caller: string;
  allowed: boolean;
}

export interface Authority {
  /** AWS's sentence about the first need that is denied, if any is. */
  objection(caller: string, needs: Need[]): Promise<string | undefined>;
  /** Each distinct one so far. */
  decisions(): Promise<Decision[]>;
}

export async function decide(deployment: Deployment, caller: string, { action, resource }: Need): Promise<Decision> {
  const role = roleOf(deployment, caller);
  const contextVariables = {
    // Loopback is plain HTTP, but on AWS every one of these calls is made over TLS.
    'aws:SecureTransport': 'true',
    's3:TlsVersion': '1.3',
    'aws:PrincipalArn': role.arn,
    'aws:PrincipalAccount': ACCOUNT,
    'aws:ResourceAccount': ACCOUNT,
    'aws:RequestedRegion': deployment.region,
  };
  const outcome = await runSimulation(
    {
      request: { principal: role.arn, action, resource: { resource, accountId: ACCOUNT }, contextVariables },
      identityPolicies: role.policies,
      resourcePolicy: resourcePolicyOf(deployment, resource),
      serviceControlPolicies: [],
      resourceControlPolicies: [],
    },
    {},
  );
  if (outcome.resultType === 'error') {
    throw miswired(`IAM cannot decide ${action} on ${resource} for ${caller}: ${JSON.stringify(outcome.errors)}`);
  }
  return { caller, action, resource, allowed: outcome.overallResult === 'Allowed' };
}

export function createAuthority(deployment: Deployment, onLog: (line: string) => void): Authority {
  const made = new Map<string, Promise<Decision>>();
  return {
    async objection(caller, needs) {
      for (const need of needs) {
        const key = `${caller} ${need.action} ${need.resource}`;
        const decision = made.get(key) ?? decide(deployment, caller, need);
        made.set(key, decision);
        if ((await decision).allowed) continue;
        const reason = `${caller} is not authorized to perform: ${need.action} on resource: ${need.resource}`;
        onLog(`AccessDenied: ${reason}. Grant it in lib/stack.`);
        return reason;
      }
      return undefined;
    },
    decisions: () => Promise.all(made.values()),
  };
}
