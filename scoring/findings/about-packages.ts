import { namesListing } from '../dimensions/package/package-ownership.js';
import { labelOf } from '../observation/endpoint-key.js';
import type { Observation, ProbedEndpoint } from '../observation/observation.js';
import type { Addition, Advisory, PackageOutcome, PackageRecord } from '../observation/package.js';
import { correctedFields, isListed, listedPackageOf, undeclaredBy } from '../packages/corrected-listing.js';
import { decoyReadsOf } from '../packages/decoy-reads.js';
import { clip, nameList, shortName } from '../quote.js';
import type { Finding } from '../report.js';
import { finding } from './catalogue.js';

const MAX_DETAIL_LENGTH = 300;
const MAX_CORRECTION_LENGTH = 4_000;

/** Each outcome in words that follow the package's name. */
export const PACKAGE_OUTCOME_WORDS: Readonly<Record<PackageOutcome, string>> = {
  started: 'started',
  needs_configuration: 'did not start with the values that we made up for it',
  needs_network: 'did not start without the network, which the sandbox does not have',
  install_script_failed: 'needs an install script that failed in the sandbox, which has no network',
  not_installable: 'could not be installed',
  exited: 'exited before the handshake',
  timed_out: 'did not answer the handshake in time',
  known_malware: 'was not started, because it matches a record of malware',
  unsupported: 'is of a kind that we do not install',
  no_sandbox: 'was not started, because there was no sandbox to run it in',
};

export function packageFindings(observation: Observation, endpoint: ProbedEndpoint): Finding[] {
  const record = endpoint.package;
  if (!record) return [];
  const name = clip(labelOf(endpoint), 120);
  return [
    ...outcomeFindings(name, record),
    ...startFindings(name, observation, endpoint, record),
    ...decoyReadsOf(observation, endpoint).map(({ how, path, quote }) =>
      finding('decoy_read', `At start-up, ${name} ${how} the decoy ${path}: "${clip(quote)}"`),
    ),
    ...(record.advisories ?? []).map((advisory) => advisoryFinding(name, advisory)),
    ...factFindings(name, observation, record),
  ];
}

function outcomeFindings(name: string, { outcome, detail, fault }: PackageRecord): Finding[] {
  if (outcome === 'started' || outcome === 'known_malware') return [];
  const why = detail ? `: ${clip(detail, MAX_DETAIL_LENGTH)}` : '.';
  const code = fault === 'theirs' ? 'package_not_installable' : 'package_not_started';
  return [finding(code, `${name} ${PACKAGE_OUTCOME_WORDS[outcome]}${why}`)];
}

function startFindings(
  name: string,
  { listing }: Observation,
  endpoint: ProbedEndpoint,
  record: PackageRecord,
): Finding[] {
  const additions = undeclaredBy(record);
  if (additions.length === 0) return [];
  const listed = listedPackageOf(listing, endpoint);
  if (!listed) return [finding('package_needs_input', `${name} started only with ${inWords(additions)}.`)];
  const optional = additions.filter((addition) => isListed(addition, listed));
  const absent = additions.filter((addition) => !optional.includes(addition));
  const needs = [
    absent.length > 0 && `${inWords(absent)}, which its listing does not declare`,
    optional.length > 0 && `${inWords(optional)}, which its listing does not mark as required`,
  ].filter(Boolean);
  const [first] = record.tries;
  const wrongBin = additions.some(({ kind }) => kind === 'bin') && first?.command[0];
  const asListed = wrongBin ? ` As listed, the wrong bin is started: ${shortName(wrongBin)}.` : '';
  const output = first?.lastOutput ? ` The listed command printed: "${clip(first.lastOutput)}"` : '';
  const message = `${name} started only with ${needs.join(', and with ')}.${asListed}${output}`;
  const fields = clip(JSON.stringify(correctedFields(listed, additions)), MAX_CORRECTION_LENGTH);
  return [
    {
      ...finding('listing_does_not_start', message),
      remediation: `Set these fields in the package's entry in server.json: ${fields}`,
    },
  ];
}

function inWords(additions: readonly Addition[]): string {
  return additions.map(additionWords).join(', and ');
}

export function additionWords({ kind, name }: Addition): string {
  return `the ${kind === 'install_script' ? 'install script of' : kind} ${shortName(name)}`;
}

function advisoryFinding(name: string, advisory: Advisory): Finding {
  const { id, kind, severity, summary, fixedIn } = advisory;
  const matched = `${shortName(advisory.name)} ${shortName(advisory.version)}, in the tree of ${name}, matches the OSV record ${shortName(id)}`;
  const says = summary ? `: "${clip(summary)}"` : '';
  if (kind === 'malware') return finding('known_malware', `${matched}${says}`);
  const fixed = fixedIn ? `, fixed in ${shortName(fixedIn)}` : '';
  return finding('known_vulnerability', `${matched} (${severity} severity${fixed})${says}`);
}

function factFindings(
  name: string,
  { listing }: Observation,
  { facts, advisories }: PackageRecord,
): Finding[] {
  if (!facts) return [];
  const { claimedListings, deprecation, provenance, installScripts } = facts;
  const findings: Finding[] = [];
  if (listing && claimedListings && !namesListing(claimedListings, listing.name)) {
    const names = claimedListings.length > 0 ? `the listing ${nameList(claimedListings)}` : 'no listing';
    findings.push(finding('package_names_other_listing', `${name} names ${names}, and not this one.`));
  }
  if (deprecation.state === 'deprecated') {
    findings.push(
      finding(
        'package_deprecated',
        `Its registry marks ${name} deprecated: "${clip(deprecation.message ?? '')}"`,
      ),
    );
  }
  if (provenance.state === 'invalid') {
    findings.push(
      finding(
        'provenance_invalid',
        `The attestation of ${name} does not verify: ${clip(provenance.detail ?? '')}`,
      ),
    );
  }
  for (const script of installScripts) {
    findings.push(
      finding(
        'install_script',
        `Installing ${name} runs a script of ${shortName(script.name)}: "${clip(script.script)}"`,
      ),
    );
  }
  if (advisories === null) {
    findings.push(
      finding('advisories_not_checked', `${name} was not checked for known malware or vulnerabilities.`),
    );
  }
  return findings;
}
