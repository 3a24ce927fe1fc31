// The colours of the terminal and the site. Each comes with its word, and nothing unobserved is green.
import type { Risk } from '../../../classifier/types.js';
import type { Band, Severity, Status } from '../../../scoring/report.js';

export type Color = 'green' | 'amber' | 'red' | 'blue' | 'violet' | 'grey';

export const STATUS_COLORS: Readonly<Record<Status, Color>> = {
  live: 'green',
  empty: 'amber',
  auth_required: 'blue',
  throttled: 'amber',
  not_mcp: 'red',
  unreachable: 'red',
  not_probed: 'grey',
};
export const BAND_COLORS: Readonly<Record<Band, Color>> = { strong: 'green', mixed: 'amber', weak: 'red' };
/** High risk is not red, because it is not a fault. */
export const RISK_COLORS: Readonly<Record<Risk, Color>> = {
  low: 'green',
  medium: 'amber',
  high: 'violet',
  unknown: 'grey',
};
export const SEVERITY_COLORS: Readonly<Record<Severity, Color>> = {
  error: 'red',
  warning: 'amber',
  notice: 'blue',
};
