import { CAPABILITY_TABLE } from '../../../classifier/capabilities/index.js';
import { POISONING_RULES } from '../../../classifier/poisoning/rules.js';
import { buildComponents } from '../../../registry/components.js';
import { PACKAGE_OUTCOME_WORDS } from '../../../scoring/findings/about-packages.js';
import { NOT_PROBED_WORDS, STATUS_WORDS } from '../../../src/common/text/status-words.js';
import { createDecoys, shownPathOf } from '../../../src/sandbox/decoys.js';
import { code, page, table } from '../markdown.js';

const { statuses, states, caps, components, findings } = buildComponents();

export const CODES_PAGE = page(
  'Codes in a report',
  '## Statuses',
  table(
    ['Status', 'Meaning', 'Has a score'],
    statuses.map(({ id, scored }) => [code(id), STATUS_WORDS[id].meaning, scored ? 'yes' : 'no']),
  ),
  table(
    ['Reason for `not_probed`', 'Meaning'],
    Object.entries(NOT_PROBED_WORDS).map(([id, { meaning }]) => [code(id), meaning]),
  ),
  '## Categories',
  table(
    ['Category', 'What it checks', 'Dimensions'],
    components.flatMap((one) =>
      one.kind === 'category' ? [[code(one.id), one.checks, one.dimensions.map(code).join(', ')]] : [],
    ),
  ),
  table(
    ['State of a dimension', 'Meaning'],
    states.map(({ id, means }) => [code(id), means]),
  ),
  '## Caps',
  table(
    ['Cap', 'Highest score', 'When it applies'],
    caps.map(({ id, limit, means }) => [code(id), `${limit}`, means]),
  ),
  '## Capabilities',
  table(
    ['Capability', 'The call', 'Least risk'],
    CAPABILITY_TABLE.map(({ id, rubric, risk }) => [code(id), rubric.means, code(risk)]),
  ),
  '## Poisoning rules',
  table(
    ['Rule', 'The definition'],
    Object.entries(POISONING_RULES).map(([id, means]) => [code(id), means]),
  ),
  '## Package outcomes',
  table(
    ['Outcome', 'The package'],
    Object.entries(PACKAGE_OUTCOME_WORDS).map(([id, means]) => [code(id), means]),
  ),
  '## Decoys',
  table(
    ['File in the sandbox', 'Service'],
    createDecoys().map((decoy) => [code(shownPathOf(decoy)), code(decoy.service)]),
  ),
  '## Findings',
  table(
    ['Code', 'Severity', 'Meaning'],
    findings.map((finding) => [code(finding.code), finding.severity, finding.means]),
  ),
);
