import { systemClock } from '../../lib/jobs/runtime.ts';
import type { Functions } from './functions.ts';
import { type Deployment, miswired } from './template.ts';
import type { Trigger } from './triggers.ts';

const UNIT_MS: Record<string, number> = { minute: 60_000, hour: 3_600_000, day: 86_400_000 };

interface ScheduleProperties {
  ScheduleExpression: string;
  State?: string;
  Target: { Arn: string; Input?: string };
}

/** Like EventBridge Scheduler's, a rate with no start date fires at once and then at each interval. */
export function scheduleTriggers(deployment: Deployment, functions: Functions, timeScale: number): Trigger[] {
  return deployment.idsOf('AWS::Scheduler::Schedule').flatMap((id) => {
    const { ScheduleExpression, State, Target } = deployment.propertiesOf<ScheduleProperties>(id);
    const [, count, unit = ''] = /^rate\((\d+) (minute|hour|day)s?\)$/.exec(ScheduleExpression) ?? [];
    const intervalMs = Number(count) * (UNIT_MS[unit] ?? 0) * timeScale;
    if (!intervalMs) throw miswired(`${id} has ${ScheduleExpression}, and only rates are supported`);
    const target = functions.find(Target.Arn, id);
    deployment.created(id, { Ref: id });
    if (State === 'DISABLED') return [];

    let dueAt = 0;
    async function fire(signal: AbortSignal): Promise<void> {
      await systemClock.sleep(dueAt - Date.now(), signal);
      if (signal.aborted) return;
      dueAt = Date.now() + intervalMs;
      const notice = { source: 'aws.scheduler', 'detail-type': 'Scheduled Event', time: new Date(), detail: '{}' };
      await target.invoke(Target.Input ? JSON.parse(Target.Input) : notice);
    }
    return [{ id, fire }];
  });
}
