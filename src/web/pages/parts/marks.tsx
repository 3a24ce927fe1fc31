import type { Child } from 'hono/jsx';
import type { Risk } from '../../../../classifier/types.js';
import type { Band, Severity, Status } from '../../../../scoring/report.js';
import { statusWords } from '../../../common/text/status-words.js';

// Colour only ever repeats a word. What we could not see is never green.
export type Tone = 'green' | 'amber' | 'red' | 'blue' | 'violet' | 'grey';

const STATUS_TONES: Readonly<Record<Status, Tone>> = {
  live: 'green',
  empty: 'amber',
  auth_required: 'blue',
  throttled: 'amber',
  not_mcp: 'red',
  unreachable: 'red',
  not_probed: 'grey',
};
export const BAND_TONES: Readonly<Record<Band, Tone>> = { strong: 'green', mixed: 'amber', weak: 'red' };
/** High risk is not red, because it is not a fault. */
export const RISK_TONES: Readonly<Record<Risk, Tone>> = {
  low: 'green',
  medium: 'amber',
  high: 'violet',
  unknown: 'grey',
};
const SEVERITY_TONES: Readonly<Record<Severity, Tone>> = { error: 'red', warning: 'amber', notice: 'blue' };

export function Tag({ tone = 'grey', children }: { tone?: Tone; children: Child }) {
  return (
    <>
      <span class={`tag ${tone}`}>{children}</span>{' '}
    </>
  );
}

export function StatusMark({ status, reason }: { status: Status; reason?: string | null }) {
  return <span class={`dot ${STATUS_TONES[status]}`}>{statusWords(status, reason).label}</span>;
}

export function BandTag({ band }: { band: Band }) {
  return <Tag tone={BAND_TONES[band]}>{band}</Tag>;
}

export function RiskTag({ risk }: { risk: Risk }) {
  return <Tag tone={RISK_TONES[risk]}>{risk} risk</Tag>;
}

export function SeverityTag({ severity }: { severity: Severity }) {
  return <Tag tone={SEVERITY_TONES[severity]}>{severity}</Tag>;
}
