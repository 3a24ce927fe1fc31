import { MAX_PARAMETER_DEPTH } from '../../../classifier/schema-walker.js';
import { MAX_CARD_DIFFERENCES } from '../../../scoring/card/compare-card.js';
import { MAX_NESTING } from '../../../scoring/card/compare-tool.js';
import { MAX_DECLARED_TOOLS } from '../../../scoring/card/declared-card.js';
import { HANG_SHARE } from '../../../src/audit/gather.js';
import { AUDIT_BUDGET_MS, LONGEST_TIMEOUT_MS, MAX_TOOLS, PLANNING_MS } from '../../../src/audit/limits.js';
import { figure } from '../../../src/common/text/wording.js';
import { MAX_CONTRACTS_BYTES } from '../../../src/contracts/file/load-contracts.js';
import { MAX_CONCURRENCY, MAX_SECONDS } from '../../../src/contracts/file/schema.js';
import { KEPT } from '../../../src/contracts/history/trends.js';
import { MAX_FILES } from '../../../src/contracts/openapi/read-document.js';
import { MAX_SCHEMA_DEPTH, PREPARATION_LIMIT_MS } from '../../../src/mcp/tool-call/prepare-schema.js';
import { MAX_PROBLEMS } from '../../../src/mcp/tool-call/problems.js';
import { MAX_PATTERN_LENGTH } from '../../../src/mcp/tool-call/sample-pattern.js';
import { MAX_STRING_LENGTH } from '../../../src/mcp/tool-call/sample-scalars.js';
import { TIME_LIMIT_MS as BUILDING_MS, MAX_ATTEMPTS } from '../../../src/mcp/tool-call/smallest-arguments.js';
import { TIME_LIMIT_MS as CHECKING_MS } from '../../../src/mcp/tool-call/validate-value.js';
import { MAX_VALUES } from '../../../src/mcp/tool-call/value-builder.js';
import { CACHE_BYTES, MAX_DOCUMENT_BYTES } from '../../../src/probes/documents/fetch-documents.js';
import { DEADLINE_IN_TIMEOUTS, MAX_TIMEOUTS, START_UP_MS } from '../../../src/probes/running/run-probes.js';
import { bytes, duration, limitsPage } from '../markdown.js';

const UNCHECKED = 'The value is reported as unchecked.';
const NOT_BUILT = 'No arguments are made up.';
const REFUSED = 'The file is refused.';

export const LIMITS_PAGE = limitsPage('Limits of probes, cards, audits and contracts', {
  Probes: [
    [
      'Time for one server, without waits in our own queues',
      `${DEADLINE_IN_TIMEOUTS} times \`--timeout\`, and ${duration(START_UP_MS)} more for a command`,
      'The visit ends with a time-out.',
    ],
    ['Time-outs of one server', figure(MAX_TIMEOUTS), 'The server is asked nothing more.'],
    ['One card or metadata document', bytes(MAX_DOCUMENT_BYTES), 'It is not read.'],
    ['Well-known documents that a run remembers', bytes(CACHE_BYTES), 'Some are fetched again.'],
  ],
  Cards: [
    ['Nested parameters', `${MAX_NESTING} levels`, 'Deeper ones are not compared.'],
    ['Differences in a report, errors first', figure(MAX_CARD_DIFFERENCES), 'The rest are not listed.'],
    ['Declared tools', figure(MAX_DECLARED_TOOLS), 'The rest are not labelled.'],
  ],
  Audits: [
    [
      'Time for signing in, the handshake and the probes',
      `${duration(AUDIT_BUDGET_MS)}, or as little as half if assay itself was slow to start`,
      'Requests that were cut short are inconclusive.',
    ],
    [
      'Time for valid calls',
      'Half of what remains after the tool list',
      'The report names the calls left out.',
    ],
    ['Silence of a valid call', `${HANG_SHARE * 100}% of \`--timeout\``, 'The next call starts beside it.'],
    [
      'The wait for one answer',
      `\`--timeout\`, at most ${duration(LONGEST_TIMEOUT_MS)}`,
      'A time-out probe fails.',
    ],
    ['Tools, besides those that you name', figure(MAX_TOOLS), 'The plan names those left out.'],
    ['Time for choosing tools', duration(PLANNING_MS), 'The plan names those left out.'],
  ],
  Contracts: [
    ['A contracts file', bytes(MAX_CONTRACTS_BYTES), REFUSED],
    ['A duration', duration(MAX_SECONDS * 1000), REFUSED],
    ['`concurrency`', figure(MAX_CONCURRENCY), REFUSED],
    ['Files of an OpenAPI document', figure(MAX_FILES), REFUSED],
    ['Runs in the history, for each tool and target', figure(KEPT), 'The oldest is dropped.'],
  ],
  Schemas: [
    ['Nesting of a schema', `${MAX_SCHEMA_DEPTH} levels`, UNCHECKED],
    ['Time for preparing a schema', duration(PREPARATION_LIMIT_MS), UNCHECKED],
    ['Time for checking a value', duration(CHECKING_MS), UNCHECKED],
    ['Problems of one value', figure(MAX_PROBLEMS), 'The rest are not listed.'],
    ['Making up arguments', `${duration(BUILDING_MS)} or ${MAX_ATTEMPTS} attempts`, NOT_BUILT],
    ['Made-up arguments', `${figure(MAX_VALUES)} values in ${MAX_PARAMETER_DEPTH} levels`, NOT_BUILT],
    ['A made-up string', `${figure(MAX_STRING_LENGTH)} characters`, NOT_BUILT],
    [
      'A pattern to make up a string for',
      `${figure(MAX_PATTERN_LENGTH)} characters`,
      'No string is made from it.',
    ],
  ],
});
