import type { Classification } from '../../classifier/types.js';
import { lockEntryOf } from './declared-server.js';
import { finding, type GateFinding } from './findings.js';
import { launchChanges } from './launch/launch-changes.js';
import type { Pair } from './pairing.js';
import { toolCollisions } from './tool-collisions.js';

export interface ClassifiedPair extends Pair {
  readonly tools: readonly Classification[];
}

/** How what starts a server differs from the lock, a finding each. */
export function launchFindings({ name, locked, declared }: Pair): GateFinding[] {
  if (!locked || !declared || declared.problem !== undefined) return [];
  return launchChanges(locked.launch, lockEntryOf(name, declared).launch).map((message) =>
    finding('launch_changed', message, { location: declared.location }),
  );
}

/** What a server's tools show by themselves, and beside those of the other servers of its config file. */
export function toolFindings(server: ClassifiedPair, all: readonly ClassifiedPair[]): GateFinding[] {
  const file = configOf(server);
  const neighbours = file === undefined ? [] : all.filter((other) => configOf(other) === file);
  const named = ({ name, project = null, tools }: ClassifiedPair) => ({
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
  return [...poisoned, ...toolCollisions(named(server), neighbours.map(named))];
}

/** The evidence for a label, to go at the end of a sentence. */
export function quoteFor({ evidence }: Classification, label: string): string {
  const found = evidence.find((item) => item.label === label);
  return found ? ` ("${found.text}" at ${found.pointer}, rule ${found.rule})` : '';
}

function configOf({ declared }: Pair): string | undefined {
  return declared?.source.kind === 'config' ? declared.source.path : undefined;
}
