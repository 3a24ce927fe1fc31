import { CHECKS } from '../../../src/audit/checks.js';
import { LATENCY_STEPS, NO_RESULT_CAP, SPREAD_POINTS, WEIGHTS } from '../../../src/audit/trust-score.js';
import { DEFAULT_TIMEOUT_MS } from '../../../src/net/index.js';
import { duration, page, table } from '../markdown.js';

const latencySteps = LATENCY_STEPS.map(({ upToMs, points }) => `${points} up to ${duration(upToMs)}`);

export const AUDIT_PROBES_PAGE = page(
  "An audit's probes and trust score",
  '## Probes',
  table(
    ['Probe', 'Failure mode', 'What must hold'],
    CHECKS.map(({ id, mode, checks }) => [`\`${id}\``, `\`${mode}\``, checks]),
  ),
  '## Trust score',
  table(
    ['Part', 'Weight', 'Points'],
    [
      [
        'Pass rate',
        `${WEIGHTS.passRate}%`,
        `The percentage of all ${CHECKS.length} probes that passed. Skipped and inconclusive probes earn nothing.`,
      ],
      ['Median latency', `${WEIGHTS.latency}%`, `${latencySteps.join(', ')}, and then 0.`],
      [
        'Failure modes',
        `${WEIGHTS.spread}%`,
        `${SPREAD_POINTS.join(', ')} for 0 to ${SPREAD_POINTS.length - 1} modes with a failed probe.`,
      ],
    ],
  ),
  `The latency is that of the valid calls, or of the tool list if no tool was called. A call that was never answered counts as at least ${duration(DEFAULT_TIMEOUT_MS)}.`,
  `The score is capped at ${NO_RESULT_CAP} when no valid call gave a result with content.`,
);
