import { expect, test } from 'vitest';
import { nextRunAt, scheduleError } from '../../lib/jobs/schedule.ts';

const at = (time) => Date.parse(`2031-01-${time}Z`);

test.each([
  ['6h', '01T01:00', '01T01:10', '01T07:00'],
  ['1.5h', '01T01:00', '01T01:00', '01T02:30'],
  ['6h', '01T01:00', '01T07:00', '01T13:00'],
  ['20m', '01T01:00', '09T03:30', '09T03:40'],
  ['2w', '01T01:00', '01T00:00', '15T01:00'],
  ['@daily', '01T01:00', '05T00:00', '06T00:00'],
  ['30 4 * * mon-fri', '03T04:30', '03T04:31', '06T04:30'],
  ['0 0 13 * 5', '01T00:00', '01T00:00', '03T00:00'],
])('%s, last started on the %s, next runs after the %s on the %s', (schedule, last, notBefore, next) => {
  expect(scheduleError(schedule)).toBeUndefined();
  expect(nextRunAt(schedule, at(last), at(notBefore))).toBe(at(next));
});

test.each([
  ['0s', 'from 1s'],
  ['0.5s', 'from 1s'],
  ['9999w', 'to 3650d'],
  ['', 'an interval such as'],
  ['6', 'an interval such as'],
  ['* * * * * *', 'five fields'],
  ['61 * * * *', 'five fields'],
  ['@reboot', 'five fields'],
  ['2031-01-01T00:00:00', 'five fields'],
  ['0 0 30 2 *', 'never does'],
  ['1,'.repeat(200), 'at most 200'],
])('the schedule "%s" is refused', (schedule, cause) => {
  expect(scheduleError(schedule)).toContain(cause);
});
