import type { Risk } from '../../../classifier/types.js';
import type { Band, Severity, Status } from '../../../scoring/report.js';
import { statusWords } from '../../common/text/status-words.js';
import type { Style } from '../context.js';

// Colour only ever repeats a word. What we could not see is never green.
type Tone = 'green' | 'yellow' | 'red' | 'cyan' | 'magenta' | 'dim';

const STATUS_TONES: Readonly<Record<Status, Tone>> = {
  live: 'green',
  empty: 'yellow',
  auth_required: 'cyan',
  throttled: 'yellow',
  not_mcp: 'red',
  unreachable: 'red',
  not_probed: 'dim',
};
const BAND_TONES: Readonly<Record<Band, Tone>> = { strong: 'green', mixed: 'yellow', weak: 'red' };
/** High risk is not red, because it is not a fault. */
const RISK_TONES: Readonly<Record<Risk, Tone>> = {
  low: 'green',
  medium: 'yellow',
  high: 'magenta',
  unknown: 'cyan',
};
const SEVERITY_TONES: Readonly<Record<Severity, Tone>> = { error: 'red', warning: 'yellow', notice: 'cyan' };

export function statusMark(status: Status, style: Style, reason?: string | null): string {
  return style.colors[STATUS_TONES[status]](statusWords(status, reason).label);
}

export function bandMark(band: Band, style: Style): string {
  return style.colors[BAND_TONES[band]](band);
}

export function riskMark(risk: Risk, style: Style): string {
  return style.colors[RISK_TONES[risk]](risk);
}

export function severityMark(severity: Severity, style: Style): string {
  return style.colors[SEVERITY_TONES[severity]](severity);
}
