// Counts how often the warnings of `check --all` fire on real servers. Nothing is contacted or started.
// Usage: ASSAY_CORPUS=DIR npx tsx bench/machine-findings.ts [--show]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { classifyTool } from '../classifier/index.js';
import { riskyLaunchFindings } from '../src/gate/launch/risky-launch.js';
import { type AgentServer, agentFindings } from '../src/gate/machine/agent-findings.js';

const SERVERS_PER_AGENT = 3;
const RUNNERS: Readonly<Record<string, string[]>> = { npm: ['npx'], pypi: ['uvx'], oci: ['docker', 'run'] };

interface Argument {
  readonly name?: string;
  readonly value?: string;
  readonly default?: string;
}

interface Package {
  readonly registryType: string;
  readonly identifier: string;
  readonly runtimeArguments?: Argument[];
  readonly packageArguments?: Argument[];
}

const corpus = process.env.ASSAY_CORPUS;
if (!corpus) throw new Error('Set ASSAY_CORPUS to the folder that holds tools.jsonl and registry.jsonl.');
const rowsOf = <Row>(file: string): Row[] =>
  readFileSync(join(corpus, file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

const servers = rowsOf<{ server: string; tools: unknown[] }>('tools.jsonl').map(
  ({ server, tools }): AgentServer => ({
    name: server,
    project: null,
    location: { file: 'tools.jsonl', line: 1 },
    definitions: tools,
    tools: tools.map(classifyTool),
  }),
);
const toolCount = servers.reduce((sum, { tools }) => sum + tools.length, 0);
report('cross_server_order', agentFindings(servers), `${toolCount} tools, with all servers in one agent`);

// Neighbouring lines are often copies of one server, so an agent's servers are taken from far apart.
const agentCount = Math.floor(servers.length / SERVERS_PER_AGENT);
const agents = Array.from({ length: agentCount }, (_, agent) =>
  servers.filter((_, index) => index % agentCount === agent).slice(0, SERVERS_PER_AGENT),
);
report(
  'agent_exposure',
  agents.flatMap(agentFindings),
  `${agentCount} agents of ${SERVERS_PER_AGENT} servers`,
);

const wordsOf = (list: Argument[] = []) =>
  list.flatMap((each) => [each.name ?? [], each.value ?? each.default ?? []].flat());
const commands = new Map(
  rowsOf<{ server: { packages?: Package[] } }>('registry.jsonl')
    .flatMap(({ server }) => server.packages ?? [])
    .flatMap(({ registryType, identifier, runtimeArguments, packageArguments }) => {
      const [command, ...first] = RUNNERS[registryType] ?? [];
      const args = [...first, ...wordsOf(runtimeArguments), identifier, ...wordsOf(packageArguments)];
      return command ? [[`${command} ${args}`, { command, args }] as const] : [];
    }),
);
const risks = [...commands.values()].flatMap((words) =>
  riskyLaunchFindings({ kind: 'stdio', env: {}, ...words }),
);
report('risky_launch', risks, `${commands.size} commands`);

function report(code: string, all: readonly { code: string; message: string }[], among: string) {
  const found = all.filter((each) => each.code === code);
  console.log(`${code}: ${found.length} of ${among}`);
  if (process.argv.includes('--show')) for (const { message } of found) console.log(`  ${message}`);
}
