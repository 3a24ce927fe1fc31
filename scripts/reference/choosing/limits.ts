import { MAX_EVIDENCE, MAX_QUOTE_LENGTH } from '../../../classifier/poisoning/find-poisoning.js';
import { MAX_PARAMETER_DEPTH, MAX_SCHEMA_NODES } from '../../../classifier/schema-walker.js';
import {
  MAX_DEFINITION_SIZE,
  MAX_ICON_LENGTH,
  MAX_SERVER_SIZE,
  MEMBER_SIZE,
} from '../../../classifier/size-limit.js';
import { MAX_CHANGES_PER_DEFINITION } from '../../../scoring/diff/edit.js';
import { MAX_EXCERPT_LENGTH } from '../../../scoring/diff/excerpt.js';
import { MAX_SCHEMA_DEPTH, MAX_STEPS, MIN_STEPS } from '../../../scoring/diff/schema/work.js';
import { MAX_REPORTED_CHANGES } from '../../../scoring/drift/assess-drift.js';
import { MAX_KEPT_CHANGES } from '../../../scoring/drift/next-history.js';
import { MAX_NAMED_CHARACTERS } from '../../../scoring/engine/fix-subjects.js';
import { MAX_MESSAGE_LENGTH } from '../../../scoring/findings/catalogue.js';
import { MAX_FINDINGS_PER_CODE } from '../../../scoring/findings/index.js';
import { MAX_LIST_EXPANSION } from '../../../scoring/tools/examine-tool.js';
import { counted, figure } from '../../../src/common/text/wording.js';
import { MAX_AGE_DAYS, REFRESH_AFTER_MS } from '../../../src/packages/advisories/osv-download.js';
import { MEASURE_EVERY_MS } from '../../../src/packages/fetching/programs.js';
import { MAX_AGE_SECONDS } from '../../../src/packages/npm/registry-client.js';
import { MAX_PACKAGES } from '../../../src/packages/npm/tree.js';
import { ABANDONED_MS } from '../../../src/probes/packages/install-folder.js';
import { INSTALL_LIMITS, START_IN_TIMEOUTS, WATCH_MS } from '../../../src/probes/packages/package-prober.js';
import { MAX_TRIES } from '../../../src/probes/packages/start-search.js';
import { MAX_LISTED } from '../../../src/sandbox/behaviour-record.js';
import { PIECE_LENGTH } from '../../../src/sandbox/echoes.js';
import { DEFAULT_SANDBOX_LIMITS as SANDBOX } from '../../../src/sandbox/index.js';
import { SCRATCH_BYTES } from '../../../src/sandbox/layout.js';
import { MEMORY_CHECK_MS } from '../../../src/sandbox/run.js';
import { bytes, duration, limitsPage } from '../markdown.js';

const characters = (count: number) => counted(count, 'character');
const STOPPED = 'The package is stopped.';
const NOT_COMPARED = 'The change is `schema_not_compared`, which counts as breaking.';

export const LIMITS_PAGE = limitsPage('Limits on reports, changes and packages', {
  Definitions: [
    [
      `One tool, prompt or resource, or the instructions. Each member of an object or array adds ${MEMBER_SIZE} to its strings and keys.`,
      characters(MAX_DEFINITION_SIZE),
      'Only the shallowest members and the start of long texts are read. It is marked `text_unread`.',
    ],
    [
      "All of a server's definitions, or one side of a diff. Resources have a separate limit of the same size.",
      characters(MAX_SERVER_SIZE),
      'The largest are cut to an equal share, and smaller ones are read whole.',
    ],
    [
      'A Base64 image in `icons[].src`',
      characters(MAX_ICON_LENGTH),
      'It is neither counted nor read, because a model is never shown an icon.',
    ],
    [
      'One input schema, with each `$ref` followed',
      `${counted(MAX_SCHEMA_NODES, 'node')} and ${MAX_PARAMETER_DEPTH} levels`,
      'The finding is `schema_too_complex`, and the tool is never called `read` or low risk.',
    ],
    ['What `$ref` adds to one tool list', counted(MAX_LIST_EXPANSION, 'node'), 'No `$ref` is followed.'],
  ],
  Reports: [
    ['Findings of one code', figure(MAX_FINDINGS_PER_CODE), 'One more finding counts the rest.'],
    ["A finding's message", characters(MAX_MESSAGE_LENGTH), 'It is cut.'],
    [
      'Quotes of poisoning in one definition',
      `${MAX_EVIDENCE}, of ${characters(MAX_QUOTE_LENGTH)} each`,
      'The rest is left out.',
    ],
    [
      'The names of tools and parameters in the `subjects` of one fix',
      characters(MAX_NAMED_CHARACTERS),
      '`omitted` counts the rest.',
    ],
    ['Changes in `drift`', figure(MAX_REPORTED_CHANGES), 'The most serious are kept.'],
    [
      "Breaking changes and escalations in a server's history",
      figure(MAX_KEPT_CHANGES),
      'Breaking changes and repeats are dropped first. A tool that became high risk is dropped last.',
    ],
  ],
  Changes: [
    [
      'Changes listed for one definition',
      figure(MAX_CHANGES_PER_DEFINITION),
      'The most serious are kept, and `more_changes` counts the rest.',
    ],
    [
      '`before` and `after`',
      `${characters(MAX_EXCERPT_LENGTH)} each`,
      'A text is cut to the part around its first difference.',
    ],
    ['The depth of a schema', counted(MAX_SCHEMA_DEPTH, 'level'), NOT_COMPARED],
    [
      'The work of comparing a schema',
      `${counted(MIN_STEPS, 'step')} and one for each character, up to ${figure(MAX_STEPS)}`,
      NOT_COMPARED,
    ],
  ],
  'Installing a package': [
    [
      'The time for a package and its dependencies',
      duration(INSTALL_LIMITS.timeoutMs),
      'The install is stopped.',
    ],
    [
      'Their size',
      `${bytes(INSTALL_LIMITS.bytes)} and ${counted(INSTALL_LIMITS.files, 'file')}`,
      `The install is stopped. What uv, skopeo or umoci unpacks is measured every ${duration(MEASURE_EVERY_MS)}, so it can briefly be larger.`,
    ],
    ['Packages in an npm tree', figure(MAX_PACKAGES), 'The package is refused.'],
    [
      "The age of an npm registry's answer about a dependency, outside a census",
      `What the registry allows, up to ${duration(MAX_AGE_SECONDS * 1000)}`,
      'The registry is asked again. It is always asked about the package itself.',
    ],
    [
      'The age of a temporary folder that a killed check left',
      duration(ABANDONED_MS),
      'The next check removes it.',
    ],
    [
      "The age of the cached copy of OSV's records",
      duration(REFRESH_AFTER_MS),
      `It is refreshed. If that fails, a copy up to ${MAX_AGE_DAYS} days old is used with a notice, and an older one is an error.`,
    ],
  ],
  'The sandbox': [
    ['Tries to start a package', figure(MAX_TRIES), 'The most informative failure is reported.'],
    ['The wait for its first answer', `${START_IN_TIMEOUTS} times \`--timeout\``, 'The try has timed out.'],
    [
      'Watching it after it has listed its tools',
      `${duration(WATCH_MS)}, or less if all its threads are asleep`,
      STOPPED,
    ],
    ['The time for one command', duration(SANDBOX.timeoutMs), STOPPED],
    [
      `Memory, for each process and for all together. The total is measured every ${duration(MEMORY_CHECK_MS)}.`,
      bytes(SANDBOX.memoryBytes),
      'The allocation fails, or the package is stopped.',
    ],
    ['Processes and threads', figure(SANDBOX.processes), 'No more can be started.'],
    ['Its output', bytes(SANDBOX.outputBytes), STOPPED],
    ['The trace of its system calls', bytes(SANDBOX.traceBytes), STOPPED],
    [
      "`/tmp`, `/dev/shm`, the home folder and each decoy's folder",
      `${bytes(Number(SCRATCH_BYTES))} each, in memory`,
      'Writes fail.',
    ],
    [
      'Its files while install scripts run',
      `${bytes(SANDBOX.treeBytes)} and ${counted(SANDBOX.treeFiles, 'file')}`,
      'The scripts fail, and nothing that they wrote is kept.',
    ],
    [
      'Hosts, and programs, listed in the report',
      `${MAX_LISTED} each`,
      'The rest are left out. Too many hosts make the record `incomplete`.',
    ],
    [
      "A run of a decoy's secret, plain or in Base64 or hex, in its output, tool list, look-ups or a program's arguments",
      characters(PIECE_LENGTH),
      'From this length on, the decoy counts as echoed.',
    ],
  ],
});
