import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isAtLeast, type Level } from '../../../scoring/diff/index.js';
import { digestJson } from '../../../scoring/digest.js';
import type { Severity } from '../../../scoring/report.js';
import { VERSION } from '../../common/process/version.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { FINDINGS, type Location } from '../findings.js';
import { type GateServerSummary, refusalWords, type Summary, subjectWords } from './summary.js';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
const MAX_MESSAGE_LENGTH = 2000;
const LINE_HASH_LENGTH = 16;
const SARIF_LEVELS = { error: 'error', warning: 'warning', notice: 'note' } as const;
const TITLES = new Map(Object.entries(FINDINGS).map(([code, { title }]) => [code, title]));
/** GitHub refuses a result without a location, and takes one in a file that does not exist. */
const NO_FILE: Location = { file: 'mcp-server', line: 1 };
const ACCEPT = 'Review the change, then run `assay lock --accept SERVER[/TOOL]`.';

interface Rule {
  readonly id: string;
  readonly title: string;
  readonly help: string;
}

interface Result {
  readonly rule: Rule;
  readonly severity: Severity;
  readonly message: string;
  readonly location?: Location;
}

const UNCHECKED: Rule = {
  id: 'unchecked',
  title: 'A server could not be read',
  help: 'Nothing is known of it, so it has not passed. Remove the cause, and run the command again.',
};
const TOUCHED: Rule = {
  id: 'touched',
  title: 'What a package touched as it started in the sandbox',
  help: 'This is information. `assay check FILE --sandbox --only SERVER` gives the whole report.',
};
const GAINED: Rule = { id: 'capability_gained', title: 'A server can do something new', help: ACCEPT };
const REFUSED: Rule = {
  id: 'proxy_refuses',
  title: 'The proxy would refuse calls to a tool',
  help: 'Accept the change with `assay lock --accept`, or change the policy file.',
};

/** A SARIF 2.1.0 log. Each result points into the file that describes its server, if one does. */
export function sarifOf(summary: Summary): object {
  const results = summary.servers.flatMap((server) =>
    resultsOf(server, summary.failOn).map((result) => ({ ...result, server })),
  );
  const rules = [...new Map(results.map(({ rule }) => [rule.id, rule])).values()];
  const seen = new Map<string, number>();
  // GitHub tracks an alert by the line hash alone. Many results share a line, so ours is of the result.
  const fingerprintsOf = (digest: string) => {
    const count = (seen.get(digest) ?? 0) + 1;
    seen.set(digest, count);
    return { 'assay/v1': digest, primaryLocationLineHash: `${digest.slice(-LINE_HASH_LENGTH)}:${count}` };
  };
  const run = {
    tool: { driver: { name: 'assay', version: VERSION, rules: rules.map(descriptorOf) } },
    automationDetails: { id: `assay/${summary.command}/` },
    invocations: [
      {
        executionSuccessful: true,
        toolExecutionNotifications: summary.notes.map((note) => ({
          level: 'note',
          message: sarifMessage(note),
        })),
      },
    ],
    results: results.map(({ rule, severity, message, location, server }) => ({
      ruleId: rule.id,
      ruleIndex: rules.findIndex(({ id }) => id === rule.id),
      level: SARIF_LEVELS[severity],
      message: sarifMessage(`${server.name}: ${message}`),
      locations: [locationOf(location ?? server.location ?? NO_FILE)],
      partialFingerprints: fingerprintsOf(digestJson([rule.id, server.name, message])),
    })),
  };
  return { $schema: SCHEMA, version: '2.1.0', runs: [run] };
}

function resultsOf(server: GateServerSummary, failOn: Level | undefined): Result[] {
  const severityOf = (level: Level): Severity => (failOn && isAtLeast(level, failOn) ? 'error' : 'notice');
  const result = (rule: Rule, severity: Severity, message: string) => ({ rule, severity, message });
  return [
    ...(server.unchecked === undefined ? [] : [result(UNCHECKED, 'error', `Unchecked: ${server.unchecked}`)]),
    ...(server.touched === undefined ? [] : [result(TOUCHED, 'notice', `Touched ${server.touched}`)]),
    ...server.changes.map((change) => ({
      rule: {
        id: `drift_${change.level}`,
        title: `A change since the lock, at the level ${change.level}`,
        help: ACCEPT,
      },
      severity: severityOf(change.level),
      message: `${subjectWords(change)}: ${change.message}${change.pointer && ` (at ${change.pointer})`}`,
      location: change.location,
    })),
    ...server.gained.map((capability) => result(GAINED, 'warning', `Gained the capability ${capability}.`)),
    ...server.findings.map(({ code, severity, message, remediation, location }) => ({
      rule: { id: code, title: TITLES.get(code) ?? code.replaceAll('_', ' '), help: remediation },
      severity,
      message,
      location,
    })),
    ...server.proxyRefuses.map((refusal) =>
      result(REFUSED, 'warning', `The proxy would refuse ${refusalWords(refusal)}.`),
    ),
  ];
}

function descriptorOf({ id, title, help }: Rule) {
  return {
    id,
    shortDescription: sarifMessage(title),
    fullDescription: sarifMessage(`${title}.`),
    help: sarifMessage(help),
  };
}

/** Even in SARIF's plain text, `{0}` is a placeholder and `[text](target)` is a link. */
function sarifMessage(text: string) {
  return { text: visibleLine(text, MAX_MESSAGE_LENGTH).replace(/[{}]/g, '$&$&').replaceAll('](', '] (') };
}

function locationOf({ file, line }: Location) {
  const path = relative('.', file);
  const steps = path.toWellFormed().split(sep);
  const isOutside = steps[0] === '..' || isAbsolute(path);
  const uri = isOutside ? pathToFileURL(resolve(file)).href : steps.map(encodeURIComponent).join('/');
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine: line } } };
}
