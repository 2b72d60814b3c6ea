/** A change of some of a crawl's settings. */
import { z } from '@hono/zod-openapi';
import type { CrawlSettings, SettingsChange } from '../model.ts';
import type { OperatorSettings } from '../operator.ts';
import { fields, refusalOf } from './fields.ts';
import { checkSettings, SettingsSchema } from './settings.ts';

/** Zod fills a default in even under `optional`, and it would overwrite what the crawl has. */
function changeable(field: z.ZodType): z.ZodType {
  if (!(field instanceof z.ZodDefault)) return field.optional();
  const changed = (field.unwrap() as z.ZodType).nullish();
  return field.description ? changed.describe(field.description) : changed;
}

const shape = Object.entries(SettingsSchema.shape).map(([name, field]) => [name, changeable(field)]);

export const SettingsChangeSchema = fields(Object.fromEntries(shape)).openapi(
  'CrawlSettingsChange',
) as z.ZodType as z.ZodType<SettingsChange, SettingsChange>;

/** Checks the outcome as a whole, since a field that is sound by itself may be at odds with one that stays. */
export function applyChange(current: CrawlSettings, change: SettingsChange, operator: OperatorSettings): CrawlSettings {
  // A later webhook must not be signed with a secret that the receiver of this one knows.
  const dropped = change.webhook_url === null && { webhook_secret: null };
  const given = Object.entries({ ...current, ...dropped, ...change }).filter(([, value]) => value !== null);
  const merged = SettingsSchema.safeParse(Object.fromEntries(given));
  if (!merged.success) throw refusalOf(merged.error);
  return checkSettings(merged.data, operator, current);
}
