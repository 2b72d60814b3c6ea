/** What AWS itself does with the stack's roles. No request shows it, so it is decided once, at deploy. */
import { type Deployment, miswired } from '../template.ts';
import type { Authority } from './authority.ts';

/** Lambda refuses to create an event source mapping whose function lacks one of these. */
const POLLING = ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:GetQueueAttributes'];
const LOGGING = ['logs:CreateLogStream', 'logs:PutLogEvents'];

export async function assertServicesMayAct(deployment: Deployment, authority: Authority): Promise<void> {
  const { arn, idsOf, propertiesOf } = deployment;
  async function demand(caller: string, actions: string[], resource: string): Promise<void> {
    const needs = actions.map((action) => ({ action, resource }));
    const objection = await authority.objection(caller, needs);
    if (objection) throw miswired(objection);
  }

  for (const id of idsOf('AWS::Lambda::Function')) {
    const { LoggingConfig } = propertiesOf<{ LoggingConfig?: { LogGroup?: string } }>(id);
    const group = LoggingConfig?.LogGroup ?? `/aws/lambda/${id}`;
    await demand(id, LOGGING, arn('logs', `log-group:${group}:log-stream:first`));
  }
  for (const id of idsOf('AWS::Lambda::EventSourceMapping')) {
    const { FunctionName, EventSourceArn } = propertiesOf<{ FunctionName: string; EventSourceArn: string }>(id);
    await demand(FunctionName.replace(/.*:function:/, ''), POLLING, EventSourceArn);
  }
  for (const id of idsOf('AWS::Scheduler::Schedule')) {
    await demand(id, ['lambda:InvokeFunction'], propertiesOf<{ Target: { Arn: string } }>(id).Target.Arn);
  }
}
