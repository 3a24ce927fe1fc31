import { z } from '@hono/zod-openapi';
import { GAINS } from '../../../scoring/diff/gains.js';
import { ALERTS } from '../../store/queries/index.js';
import { listOf } from './parameters.js';

/** The filter that the alerts page, `/v1/alerts` and the feeds share. */
export const alertQuerySchema = z.object({
  alert: listOf(z.enum(ALERTS), 'Only these alerts.'),
  gained: listOf(z.enum(GAINS), 'Only the alerts about a gain of one of these.'),
});
export type AlertQuery = z.infer<typeof alertQuerySchema>;

/** `?…`, or nothing when there is no filter and no cursor. */
export function alertQueryString({ alert = [], gained = [] }: AlertQuery, cursor = ''): string {
  const given = Object.entries({
    alert: alert.join(','),
    gained: gained.join(','),
    cursor: encodeURIComponent(cursor),
  }).filter(([, value]) => value !== '');
  return given.length > 0 ? `?${given.map((pair) => pair.join('=')).join('&')}` : '';
}
