import { counted } from '../../common/text/wording.js';
import { summarizeConfigCheck } from '../output/summarize.js';
import type { GateServerSummary, Summary, SummaryFinding } from '../output/summary.js';
import type { MachineCheck } from './check-machine.js';

/** After errors, these come first, in this order. */
const URGENT_CODES = ['risky_launch', 'cross_server_order', 'plaintext_credential', 'agent_exposure'];
const BLANK = { detail: '', gained: [], changes: [], proxyRefuses: [], findings: [] };

export interface MachineAction extends SummaryFinding {
  /** The server or the client that it is about. */
  readonly about: string;
}

export function summarizeMachine({ files, clients }: MachineCheck): Summary {
  const servers = files.flatMap((file): GateServerSummary[] => {
    const location = { file: file.file, line: 1 };
    if (file.problem !== undefined)
      return [
        { ...BLANK, name: file.file, status: 'not read', tone: 'unknown', unchecked: file.problem, location },
      ];
    return summarizeConfigCheck(file).servers.map((server) => ({
      ...server,
      name: `${server.name} (${file.client ?? file.file})`,
    }));
  });
  const agents = clients.flatMap(({ client, findings }): GateServerSummary[] => {
    const location = findings[0]?.location;
    const status = counted(findings.length, 'finding');
    return location
      ? [{ ...BLANK, name: `All servers of ${client}`, status, tone: 'bad', location, findings }]
      : [];
  });
  const unchecked = servers.filter(({ tone }) => tone === 'unknown').length;
  const count = files.reduce((sum, file) => sum + file.servers.length, 0);
  const isBad = servers.some(({ tone }) => tone === 'bad');
  return {
    command: 'check',
    headline: `${counted(count, 'server')} in ${counted(files.length, 'file')}; ${unchecked} not checked`,
    tone: isBad ? 'bad' : unchecked > 0 ? 'unknown' : 'neutral',
    servers: [...agents, ...servers],
    notes: clients
      .filter(({ unseen }) => unseen.length > 0)
      .map(
        ({ client, unseen }) =>
          `${client}: the tools of ${unseen.join(', ')} were not seen, so what they add to its agent is unknown.`,
      ),
  };
}

/** Every error and warning, the most urgent first. */
export function actionsOf({ servers }: Summary): MachineAction[] {
  const rank = ({ severity, code }: SummaryFinding) => {
    if (severity === 'error') return -1;
    return URGENT_CODES.includes(code) ? URGENT_CODES.indexOf(code) : URGENT_CODES.length;
  };
  return servers
    .flatMap(({ name, location, findings }) =>
      findings.map((found) => ({ ...found, about: name, location: found.location ?? location })),
    )
    .filter(({ severity }) => severity !== 'notice')
    .sort((a, b) => rank(a) - rank(b));
}
