import { HIGH_RISK_CAPABILITIES } from '../../classifier/index.js';
import { toolDigest } from '../digest.js';
import type { JudgedRemote } from '../engine/remotes.js';
import { labelOf } from '../observation/endpoint-key.js';
import { ourFaultAt } from '../our-fault.js';
import { clip, nameList, shortName } from '../quote.js';
import type { Finding } from '../report.js';
import { isDead } from '../status.js';
import type { ExaminedTool } from '../tools/examine-tool.js';
import { byMessage, quoted } from './about-tools.js';
import { finding } from './catalogue.js';

const MAX_URL_LENGTH = 120;

/** What the score does not show: how the other remotes differ from the scored one. */
export function remoteFindings(remotes: readonly JudgedRemote[], best: JudgedRemote): Finding[] {
  const scored = best.subject?.tools();
  return remotes
    .filter((remote) => remote !== best)
    .flatMap(({ endpoint, status, subject }) => {
      const url = clip(labelOf(endpoint), MAX_URL_LENGTH);
      if (endpoint.kind === 'remote' && isDead(status.status) && ourFaultAt(endpoint) === null) {
        return finding('remote_down', `${url} is ${status.status} (${status.reason}).`);
      }
      const tools = subject?.tools();
      if (!tools || tools === scored) return [];
      const onlyThere = lackingIn(scored ?? [], tools);
      const differing = scored ? [...onlyThere, ...lackingIn(tools, scored)].map(({ name }) => name) : [];
      const message = `${url} differs from the scored ${best.endpoint.kind} in these tools: ${nameList(differing)}.`;
      return [
        ...(differing.length > 0 ? [finding('remote_tools_differ', message)] : []),
        ...byMessage(onlyThere.flatMap((tool) => capabilityFindings(tool, url))),
      ];
    });
}

function lackingIn(list: readonly ExaminedTool[], tools: readonly ExaminedTool[]): ExaminedTool[] {
  const digests = new Set(list.map(({ definition }) => toolDigest(definition)));
  return tools.filter(({ definition }) => !digests.has(toolDigest(definition)));
}

/** These raise the server's risk but are not among the report's tools, so the finding carries their quote. */
function capabilityFindings({ name, classification }: ExaminedTool, url: string): Finding[] {
  return classification.capabilities
    .filter((capability) => HIGH_RISK_CAPABILITIES.includes(capability))
    .flatMap((capability) => classification.evidence.find(({ label }) => label === capability) ?? [])
    .map((evidence) =>
      finding(
        'remote_capability',
        `At ${url}, tool ${shortName(name)} is ${evidence.label}: ${quoted(evidence)}.`,
      ),
    );
}
