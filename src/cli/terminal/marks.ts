import type { Risk } from '../../../classifier/types.js';
import type { Band, Severity, Status } from '../../../scoring/report.js';
import { BAND_COLORS, RISK_COLORS, SEVERITY_COLORS, STATUS_COLORS } from '../../common/text/colors.js';
import { statusWords } from '../../common/text/status-words.js';
import type { Style } from '../context.js';

const ANSI = {
  green: 'green',
  amber: 'yellow',
  red: 'red',
  blue: 'cyan',
  violet: 'magenta',
  grey: 'dim',
} as const;

export function statusMark(status: Status, style: Style, reason?: string | null): string {
  return style.colors[ANSI[STATUS_COLORS[status]]](statusWords(status, reason).label);
}

export function bandMark(band: Band, style: Style): string {
  return style.colors[ANSI[BAND_COLORS[band]]](band);
}

export function riskMark(risk: Risk, style: Style): string {
  // Dim text is easy to miss in a terminal.
  return style.colors[risk === 'unknown' ? 'cyan' : ANSI[RISK_COLORS[risk]]](risk);
}

export function severityMark(severity: Severity, style: Style): string {
  return style.colors[ANSI[SEVERITY_COLORS[severity]]](severity);
}
