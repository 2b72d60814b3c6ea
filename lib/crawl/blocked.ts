import type { OperatorSettings } from '../operator.ts';
import type { HostControls } from '../store/controls.ts';
import { hostApproval } from '../web/approved.ts';

export function whyBlocked(operator: OperatorSettings, host: string, controls: HostControls): string | undefined {
  return controls.blocked ? `The operator has blocked ${host}.` : hostApproval(operator)(host);
}
