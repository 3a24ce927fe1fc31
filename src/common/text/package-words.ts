// What the terminal and the site both say of a package. All text that leaves this file is safe to print.

import { namesListing } from '../../../scoring/dimensions/package/package-ownership.js';
import { additionWords, PACKAGE_OUTCOME_WORDS } from '../../../scoring/findings/about-packages.js';
import type { Addition, Advisory, PackageFacts, StartTry } from '../../../scoring/observation/package.js';
import type { PackageReport, Report } from '../../../scoring/report.js';
import { visibleLine, visibleText } from './visible-text.js';
import { counted, listed, moment, quoted, sentence } from './wording.js';

const MAX_OUTPUT_LINES = 12;
const MAX_LINE_LENGTH = 300;
const MAX_CORRECTION_LENGTH = 8000;

export const START_UP_ALONE =
  'We watched start-up alone, in a sandbox with no network, and called no real tool. ' +
  'A quiet start proves little: a package can act later, or only outside a sandbox.';

/** One labelled fact of a package. It has at least one of the three parts, which are shown in this order. */
export interface PackageRow {
  readonly label: string;
  readonly text?: string;
  readonly items?: readonly string[];
  /** Lines to show as they are, with their indentation. */
  readonly verbatim?: string;
  /** The reader is meant to copy those lines. */
  readonly isToCopy?: boolean;
}

const TRY_RESULTS: Readonly<Record<StartTry['result'], string>> = {
  started: 'it started',
  exited: 'it exited',
  timed_out: 'it did not answer in time',
  not_mcp: 'its answer was not MCP',
  list_failed: 'it started, but its tool list failed',
};

/** `npm:@example/diary 1.2.0`. */
export function packageTitle({ type, identifier, version }: PackageReport): string {
  return visibleLine(`${type}:${identifier} ${identifier.endsWith(`:${version}`) ? '' : version}`, 300);
}

export function outcomeSentence(
  { outcome, needed, toolCount, score }: PackageReport,
  report: Report,
): string {
  if (outcome !== 'started') return `It ${PACKAGE_OUTCOME_WORDS[outcome]}.`;
  const how = needed.length > 0 ? 'on a later try' : 'on the first try';
  const tools =
    toolCount === null ? 'we could not read its tools' : `it listed ${counted(toolCount, 'tool')}`;
  return `It started ${how}, and ${tools}.${score === null || report.score === null ? '' : ` By itself it scores ${score}.`}`;
}

export function packageRows(one: PackageReport, report: Report): PackageRow[] {
  return [
    ...startRows(one),
    ...behaviourRows(one),
    ...supplyChainRows(one, report),
    { label: 'Checked', text: moment(one.checkedAt) },
  ];
}

function startRows({ detail, tries, needed, correctedListing }: PackageReport): PackageRow[] {
  const rows: PackageRow[] = [];
  if (detail) {
    const isItsOwn = tries.some(({ lastOutput }) => lastOutput?.includes(detail.trim()));
    rows.push({ label: isItsOwn ? 'Its last words' : 'Detail', verbatim: lastLines(detail) });
  }
  const printed = new Set([detail?.trim()]);
  for (const [index, attempt] of tries.entries()) {
    const output = attempt.lastOutput?.trim();
    const isRepeat = printed.has(output);
    printed.add(output);
    rows.push({
      label: `Try ${index + 1}`,
      text: trySentence(attempt) + (output && isRepeat ? ' Its output is shown above.' : ''),
      verbatim: [commandLine(attempt), ...(output && !isRepeat ? [lastLines(output)] : [])].join('\n'),
    });
  }
  if (needed.length > 0) rows.push({ label: 'It needed', text: sentence(additionList(needed)) });
  if (correctedListing) {
    rows.push({
      label: 'Corrected listing',
      text: "Set these fields in the package's entry in server.json:",
      verbatim: cut(visibleText(JSON.stringify(correctedListing, null, 2)), MAX_CORRECTION_LENGTH),
      isToCopy: true,
    });
  }
  return rows;
}

function trySentence({ additions, result }: StartTry): string {
  const how = additions.length === 0 ? 'With nothing added' : `With ${additionList(additions)}`;
  return `${how}, ${TRY_RESULTS[result]}.`;
}

function additionList(additions: readonly Addition[]): string {
  return visibleLine(listed(additions.map(additionWords)), 1000);
}

function commandLine({ variables, command }: StartTry): string {
  return `$ ${visibleLine([...variables.map((name) => `${name}=…`), ...command].join(' '), 1000)}`;
}

function lastLines(output: string): string {
  const lines = output.trimEnd().split(/\r?\n/);
  const kept = lines
    .slice(-MAX_OUTPUT_LINES)
    .map((line) => cut(visibleText(line.replaceAll('\t', '  ')), MAX_LINE_LENGTH));
  return [...(lines.length > kept.length ? ['…'] : []), ...kept].join('\n');
}

function cut(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength - 1).replace(/\p{Cs}$/u, '')}…`;
}

function behaviourRows({ tries, hosts, programs, decoys, incomplete }: PackageReport): PackageRow[] {
  if (tries.length === 0) return [{ label: 'Behaviour', text: 'Unknown: we did not run it.' }];
  const touched = decoys.map(({ how, path, quote }) => `${how} ${visibleLine(path, 200)}: ${quoted(quote)}`);
  const none = (words: string) => (incomplete ? 'Unknown: we saw none, but may have missed some.' : words);
  return [
    ...(incomplete ? [{ label: 'Not fully watched', text: sentence(visibleLine(incomplete)) }] : []),
    listRow('Hosts', hosts, none('None looked up or dialled.')),
    listRow('Programs', programs, none('None started.')),
    listRow('Decoy credentials', touched, none('None opened or echoed.')),
  ];
}

function listRow(label: string, items: readonly string[], none: string): PackageRow {
  return items.length === 0
    ? { label, text: none }
    : { label, items: items.map((item) => visibleLine(item)) };
}

function supplyChainRows({ facts, advisories }: PackageReport, { listing }: Report): PackageRow[] {
  const known: PackageRow = advisories
    ? listRow('Advisories', advisories.map(advisoryLine), 'No OSV record matches it or its dependencies.')
    : { label: 'Advisories', text: 'Not checked for known malware or vulnerabilities.' };
  if (!facts) return [{ label: 'Supply chain', text: 'Unknown: its facts could not be read.' }, known];
  const scripts = facts.installScripts.map(({ name, version, script }) => `${name} ${version}: ${script}`);
  return [
    known,
    listRow('Install scripts', scripts, 'None.'),
    { label: 'Names its listing', text: claimSentence(facts, listing?.name) },
    { label: 'Deprecated', text: deprecationSentence(facts) },
    { label: 'Provenance', text: attestationSentence(facts) },
    { label: 'Hash', text: visibleLine(facts.integrity, 200) || 'Unknown.' },
  ];
}

function advisoryLine({ id, kind, severity, name, version, summary, fixedIn }: Advisory): string {
  const what = kind === 'malware' ? 'malware' : `${severity} severity`;
  const fixed = fixedIn ? `, fixed in ${fixedIn}` : '';
  return `${id} (${what}) in ${name} ${version}${fixed}${summary && `: ${quoted(summary)}`}`;
}

function claimSentence({ claimedListings }: PackageFacts, listingName: string | undefined): string {
  if (claimedListings === null) return 'Unknown: its format has no place to name one.';
  const names = `It names ${visibleLine(listed(claimedListings)) || 'no listing'}.`;
  if (listingName === undefined) return `Not compared, because no listing was given. ${names}`;
  return namesListing(claimedListings, listingName) ? 'Yes.' : `No. ${names}`;
}

function deprecationSentence({ deprecation: { state, message } }: PackageFacts): string {
  if (state === 'unknown') return 'Unknown: its registry has no such mark.';
  if (state === 'current') return 'No.';
  return message ? `Yes: ${quoted(message)}` : 'Yes.';
}

function attestationSentence({ provenance: { state, repository, detail } }: PackageFacts): string {
  if (state === 'verified')
    return `Verified${repository ? `: built from ${visibleLine(repository, 200)}` : '.'}`;
  const why = visibleLine(detail ?? '', 300);
  if (state === 'invalid') return sentence(`Its attestation does not verify${why && `: ${why}`}`);
  return sentence(`Unknown: ${why || 'no attestation was offered, or it could not be checked'}`);
}

/** Where the tools were seen, and what that leaves out. Empty when no tools were seen. */
export function basisSentence({ basis, package: best, packages = [], listing }: Report): string {
  if (!basis) return '';
  if (basis === 'command') return 'The command that was given, run on this machine without a sandbox.';
  if (basis === 'package') {
    const others =
      packages.length > 1 || listing?.remotes.length
        ? ' Its other remotes and packages are reported separately.'
        : '';
    return `The package${best ? ` ${packageTitle(best)}` : ''}, as it started in a sandbox.${others}`;
  }
  const count = listing?.packages.length ?? 0;
  const remotes = listing?.remotes.length ?? 0;
  const seen =
    remotes > 1
      ? `The best of its ${remotes} remotes. The risk is taken over all whose tools we saw.`
      : 'Its remote, as it answered us.';
  if (count === 0) return seen;
  const rest = packages.length > 0 ? 'reported separately' : 'which we did not run';
  return `${seen} That says nothing of its ${count > 1 ? 'packages' : 'package'}, ${rest}.`;
}
