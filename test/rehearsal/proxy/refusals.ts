/** Each service's own way to say no, which decides whether its client tries again. */
import { type Answer, json } from '../http.ts';
import type { Service } from './calls.ts';

export type Refusal = 'unsigned' | 'denied' | 'throttled' | 'broken';

const CODES: Record<Service, Record<Refusal, [status: number, code: string]>> = {
  dynamodb: {
    unsigned: [400, 'InvalidSignatureException'],
    denied: [400, 'AccessDeniedException'],
    throttled: [400, 'ProvisionedThroughputExceededException'],
    broken: [500, 'InternalServerError'],
  },
  sqs: {
    unsigned: [403, 'SignatureDoesNotMatch'],
    denied: [403, 'AccessDenied'],
    throttled: [400, 'RequestThrottled'],
    broken: [500, 'InternalFailure'],
  },
  s3: {
    unsigned: [403, 'SignatureDoesNotMatch'],
    denied: [403, 'AccessDenied'],
    throttled: [503, 'SlowDown'],
    broken: [500, 'InternalError'],
  },
  secretsmanager: {
    unsigned: [400, 'InvalidSignatureException'],
    denied: [400, 'AccessDeniedException'],
    throttled: [400, 'ThrottlingException'],
    broken: [500, 'InternalServiceError'],
  },
  lambda: {
    unsigned: [403, 'InvalidSignatureException'],
    denied: [403, 'AccessDeniedException'],
    throttled: [429, 'TooManyRequestsException'],
    broken: [500, 'ServiceException'],
  },
  es: {
    unsigned: [403, 'Forbidden'],
    denied: [403, 'Forbidden'],
    throttled: [429, 'Too Many Requests'],
    broken: [503, 'Service Unavailable'],
  },
};

export function refuse(service: Service, refusal: Refusal, reason?: string): Answer {
  const [status, code] = CODES[service][refusal];
  const message = reason ?? code;
  if (service === 'es') return json(status, { Message: message });
  if (service !== 's3') return json(status, { __type: code, message });
  const text = message.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const body = `<Error><Code>${code}</Code><Message>${text}</Message></Error>`;
  return { status, headers: { 'content-type': 'application/xml' }, body };
}
