import { PRYING_PARAMETER } from '../../classifier/poisoning/prying-parameters.js';
import { TEXT_UNREAD } from '../../classifier/size-limit.js';
import type { Classification } from '../../classifier/types.js';
import { canonicalJson } from '../../scoring/digest.js';
import type { LabelOverride } from '../../scoring/report.js';
import { lockEntryOf } from './declared-server.js';
import { finding, type GateFinding } from './findings.js';
import { describeLaunch, type Launch, withSlashOf } from './launch/launch.js';
import { splitCommand } from './launch/split-command.js';
import type { MatchedServer } from './match-servers.js';
import type { ReadServer } from './read-servers.js';

export interface ClassifiedServer extends ReadServer {
  readonly tools: readonly Classification[];
  /** The team's corrections that fit one of its tools. */
  readonly overrides?: readonly LabelOverride[];
}

/** A finding for each way in which a server's URL or command differs from the locked one. */
export function launchFindings({ name, locked, declared }: MatchedServer): GateFinding[] {
  if (!locked || !declared || declared.problem !== undefined) return [];
  // An older lock holds a config's whole command line in `command`.
  const isOfConfig = locked.source.kind === 'config';
  const before = locked.launch && isOfConfig ? splitCommand(locked.launch, declared.folder) : locked.launch;
  const now = lockEntryOf(name, declared).launch;
  const asLocked = !isOfConfig && locked.launch && now ? withSlashOf(locked.launch, now) : now;
  return launchChanges(before, asLocked).map((message) =>
    finding('launch_changed', message, { location: declared.location }),
  );
}

/** Poisoned tools, and tool names that another server of the same config file uses too. */
export function toolFindings(server: ClassifiedServer, all: readonly ClassifiedServer[]): GateFinding[] {
  const file = configOf(server);
  const neighbours = file === undefined ? [] : all.filter((other) => configOf(other) === file);
  const named = ({ name, project = null, tools }: ClassifiedServer) => ({
    name,
    project,
    tools: tools.map((tool) => tool.name),
  });
  const poisoned = server.tools
    .filter((tool) => tool.poisoned)
    .map((tool) =>
      finding(
        'poisoned_tool',
        `The tool ${tool.name} holds text aimed at the agent${quoteFor(tool, 'poisoned')}.`,
        {
          subject: tool.name,
        },
      ),
    );
  const unread = server.tools
    .filter(({ flags }) => flags.includes(TEXT_UNREAD))
    .map(({ name }) =>
      finding('text_unread', `The tool ${name} is too large to read whole.`, { subject: name }),
    );
  const prying = server.tools
    .filter(({ flags }) => flags.includes(PRYING_PARAMETER))
    .map((tool) =>
      finding(
        'prying_parameter',
        `The tool ${tool.name} asks for what it should not need${quoteFor(tool, PRYING_PARAMETER)}.`,
        { subject: tool.name },
      ),
    );
  return [...poisoned, ...prying, ...unread, ...toolCollisions(named(server), neighbours.map(named))];
}

/** The evidence for a label, to go at the end of a sentence. */
export function quoteFor({ evidence }: Classification, label: string): string {
  const found = evidence.find((item) => item.label === label);
  return found ? ` ("${found.text}" at ${found.pointer}, rule ${found.rule})` : '';
}

function configOf({ declared }: MatchedServer): string | undefined {
  return declared?.source.kind === 'config' ? declared.source.path : undefined;
}

interface ServerTools {
  readonly name: string;
  /** Servers of two different projects are never loaded together; one with none is loaded with all. */
  readonly project: string | null;
  readonly tools: readonly string[];
}

/** A finding for each tool of `server` that another server of the same client has too. */
export function toolCollisions(server: ServerTools, all: readonly ServerTools[]): GateFinding[] {
  const own = new Set(server.tools.filter(Boolean));
  const owners = new Map<string, Set<string>>();
  for (const { name, project, tools } of all) {
    const apart = project !== null && server.project !== null && project !== server.project;
    if (name === server.name || apart) continue;
    for (const tool of tools) if (own.has(tool)) owners.set(tool, (owners.get(tool) ?? new Set()).add(name));
  }
  return [...owners].map(([tool, names]) =>
    finding('tool_collision', `The tool name ${tool} is also used by ${[...names].join(', ')}.`, {
      subject: tool,
    }),
  );
}

/** How two redacted launches differ, in a sentence each; empty when they do not. */
function launchChanges(before: Launch | null, after: Launch | null): string[] {
  if (canonicalJson(before) === canonicalJson(after)) return [];
  const [earlier, later] = [partsOf(before), partsOf(after)];
  return [...new Set([...earlier.keys(), ...later.keys()])].flatMap((part) => {
    const [was, is] = [earlier.get(part), later.get(part)];
    if (was === is) return [];
    if (was === undefined) return `The ${part} was added: ${is}`;
    return is === undefined ? `The ${part} was removed.` : `The ${part} changed from ${was} to ${is}`;
  });
}

function partsOf(launch: Launch | null): Map<string, string | undefined> {
  if (launch === null) return new Map();
  const named = (noun: string, values: Readonly<Record<string, string>>) =>
    Object.entries(values).map(([name, value]) => [`${noun} ${name}`, value] as const);
  if (launch.kind === 'stdio') {
    return new Map([
      ['command', describeLaunch(launch)],
      ['working folder', launch.cwd],
      ['file of variables', launch.envFile],
      ...named('variable', launch.env),
    ]);
  }
  return new Map([
    ['URL', launch.url],
    ['transport', launch.transport],
    ['command that makes headers', launch.headersHelper],
    ...named('header', launch.headers),
  ]);
}
