import { exposureOf } from '../../classifier/exposure.js';
import { CAPABILITIES, type Capability, highestRisk, type Risk } from '../../classifier/index.js';
import type { Observation } from '../observation/observation.js';
import { correctedFields, listedPackageOf, neededBy, undeclaredBy } from '../packages/corrected-listing.js';
import { decoyReadsOf } from '../packages/decoy-reads.js';
import { shortName } from '../quote.js';
import type { PackageReport, Report } from '../report.js';
import { isDead } from '../status.js';
import type { ExaminedTool } from '../tools/examine-tool.js';
import { hasMalware } from './caps.js';
import { bestRemote, type JudgedRemote } from './remotes.js';

/** What each endpoint earned by itself, since what we saw of one says nothing of another. */
export function endpointSummaries(
  observation: Observation,
  judged: readonly JudgedRemote[],
): Pick<Report, 'remotes' | 'package' | 'packages'> {
  const remotes = judged
    .filter(({ endpoint }) => endpoint.kind !== 'package')
    .map((one) => ({ url: one.endpoint.url, ...summaryOf(one) }));
  const packages = new Map(
    judged.flatMap((one) => packageReportOf(observation, one).map((report) => [one, report] as const)),
  );
  const best = bestRemote([...packages.keys()]);
  return { remotes, ...(best && { package: packages.get(best), packages: [...packages.values()] }) };
}

/** Nothing when no credential was sent, or no remote that was sent one answered. */
export function signInOf(judged: readonly JudgedRemote[]): Pick<Report, 'signedIn'> {
  const answers = judged.flatMap(({ endpoint, status }) =>
    endpoint.probed && endpoint.authenticated ? [status.status] : [],
  );
  if (answers.includes('live') || answers.includes('empty')) return { signedIn: true };
  return answers.includes('auth_required') ? { signedIn: false } : {};
}

function summaryOf(judged: JudgedRemote) {
  const { endpoint, status, subject, scoring } = judged;
  const tools = subject?.tools();
  return {
    transport: subject?.value('handshake')?.transport ?? endpoint.declaredTransport,
    ...status,
    score: scoring.score,
    toolCount: tools?.length ?? null,
    band: scoring.band,
    risk: riskOver([judged]),
    capabilities: tools ? capabilitiesOf(tools) : null,
  };
}

function packageReportOf({ listing }: Observation, judged: JudgedRemote): PackageReport[] {
  const { endpoint } = judged;
  if (!endpoint.probed || !endpoint.package) return [];
  const { behaviour, fault, ...record } = endpoint.package;
  const [listed, undeclared] = [listedPackageOf(listing, endpoint), undeclaredBy(endpoint.package)];
  return [
    {
      ...record,
      ...summaryOf(judged),
      ...(behaviour ?? { hosts: [], programs: [], decoys: [] }),
      needed: neededBy(endpoint.package),
      ...(listed && undeclared.length > 0 && { correctedListing: correctedFields(listed, undeclared) }),
    },
  ];
}

/** What the tools can do, over every endpoint. */
export function reachOf(remotes: readonly JudgedRemote[]): Partial<Report> {
  const risk = riskOver(remotes);
  const lists = remotes
    .map(({ subject }) => subject?.tools())
    .filter((list) => list !== undefined && list !== null);
  if (lists.length === 0) return { risk };
  const tools = [...new Set(lists.flat())];
  const classifications = tools.map(({ classification }) => classification);
  return {
    risk,
    capabilities: capabilitiesOf(tools),
    exposure: exposureOf(
      tools.map(({ definition }) => definition),
      classifications,
    ),
    overrides: appliedOverrides(tools),
  };
}

/** Each override that corrected one of these tools, once. */
export function appliedOverrides(tools: readonly ExaminedTool[]): Report['overrides'] {
  const applied = new Map(
    tools.flatMap(({ name, overrides }) => overrides.map((o) => [o, shortName(name)] as const)),
  );
  return [...applied].map(([override, tool]) => ({ ...override, tool }));
}

/**
 * A dead remote can do nothing. One whose tools we did not read may do anything, and so may one that lists
 * nothing at all: it is more often broken, or waiting for credentials, than harmless.
 */
function risksOf({ endpoint, subject, status }: JudgedRemote): Risk[] {
  const readDecoy = subject && decoyReadsOf(subject.server.observation, endpoint).length > 0;
  if (readDecoy || hasMalware(endpoint)) return ['high'];
  if (isDead(status.status)) return [];
  if (subject?.poisoned().length) return ['high'];
  const tools = subject?.tools();
  return tools && status.status !== 'empty'
    ? [
        subject?.unread().length ? 'unknown' : 'low',
        ...tools.map(({ classification }) => classification.risk),
      ]
    : ['unknown'];
}

function riskOver(judged: readonly JudgedRemote[]): Risk {
  const risks = judged.flatMap(risksOf);
  return risks.length > 0 ? highestRisk(risks) : 'unknown';
}

export function capabilitiesOf(tools: readonly ExaminedTool[]): Capability[] {
  const held = new Set(tools.flatMap(({ classification }) => classification.capabilities));
  return CAPABILITIES.filter((capability) => held.has(capability));
}
