import type { Child } from 'hono/jsx';
import type { Risk } from '../../../../classifier/types.js';
import type { Band, Severity, Status } from '../../../../scoring/report.js';
import {
  BAND_COLORS,
  type Color,
  RISK_COLORS,
  SEVERITY_COLORS,
  STATUS_COLORS,
} from '../../../common/text/colors.js';
import { statusWords } from '../../../common/text/status-words.js';

export function Tag({ tone = 'grey', children }: { tone?: Color; children: Child }) {
  return (
    <>
      <span class={`tag ${tone}`}>{children}</span>{' '}
    </>
  );
}

export function StatusMark({ status, reason }: { status: Status; reason?: string | null }) {
  return <span class={`dot ${STATUS_COLORS[status]}`}>{statusWords(status, reason).label}</span>;
}

export function BandTag({ band }: { band: Band }) {
  return <Tag tone={BAND_COLORS[band]}>{band}</Tag>;
}

export function RiskTag({ risk }: { risk: Risk }) {
  return <Tag tone={RISK_COLORS[risk]}>{risk} risk</Tag>;
}

export function SeverityTag({ severity }: { severity: Severity }) {
  return <Tag tone={SEVERITY_COLORS[severity]}>{severity}</Tag>;
}
