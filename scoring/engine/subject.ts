import { poisoningIn, readablePart, sharedSizeLimit, TEXT_UNREAD } from '../../classifier/index.js';
import type { Evidence } from '../../classifier/types.js';
import { nameOf } from '../../json/values.js';
import { compareProvenance, selectCard } from '../card/index.js';
import type { ChangeLog } from '../drift/change-log.js';
import type { Observation, ProbedEndpoint } from '../observation/observation.js';
import { NOT_ATTEMPTED, type ProbeResult } from '../observation/probe-result.js';
import { PROBE_IDS, PROBES, type ProbeId, type Probes, type ProbeValue } from '../observation/probes.js';
import { LIST_PROBES, type List, type ListProbe, listOf } from '../observation/read-list.js';
import { isGated, type StatusResult, statusOf } from '../status.js';
import type { ExaminedTool } from '../tools/examine-tool.js';
import { readWording } from '../tools/wording/read-wording.js';
import { once } from './once.js';

/** What the endpoints of one server share while it is judged. */
export interface Server {
  readonly observation: Observation;
  readonly changeLog: ChangeLog;
  /** How much of each definition may be read. */
  sizeLimit(): number;
  examine(tools: readonly unknown[]): readonly ExaminedTool[];
}

/** Something that a model is shown, with evidence about its text. */
export interface PoisonedText {
  readonly place: 'tool' | 'prompt' | 'resource' | 'resource template' | 'instructions' | 'server info';
  readonly name: string;
  readonly evidence: readonly Evidence[];
}

export type Seen = {
  readonly [Id in ProbeId]: ProbeResult<Id extends ListProbe ? List : ProbeValue<Id>>;
};

/** One probed endpoint under judgement. What is costly is worked out once, when first asked for. */
export class Subject {
  readonly server: Server;
  readonly endpoint: ProbedEndpoint;
  readonly status: StatusResult;
  readonly seen: Seen;

  constructor(server: Server, endpoint: ProbedEndpoint) {
    this.server = server;
    this.endpoint = endpoint;
    this.status = statusOf(endpoint);
    this.seen = seenOf(endpoint.probes);
  }

  /** `null` when they could not be read. */
  readonly tools = once(() => {
    const list = this.value('tools');
    return list ? this.server.examine(list.items) : null;
  });

  readonly wording = once(() => {
    const tools = this.tools();
    return tools && readWording(tools);
  });

  readonly card = once(() => selectCard(this.endpoint));

  readonly provenance = once(() => compareProvenance(this.server.observation.listing, this.endpoint));

  readonly poisoned = once(() => this.#labelled('poisoned'));

  /** The definitions that were too large to read whole. */
  readonly unread = once(() => this.#labelled(TEXT_UNREAD));

  readonly #texts = once((): PoisonedText[] => {
    const read = (place: PoisonedText['place'], definition: unknown, limit = this.server.sizeLimit()) => {
      const { value, unread } = readablePart(definition, limit);
      return { place, name: nameOf(definition), evidence: [...poisoningIn(value), ...unread] };
    };
    const tools = (this.tools() ?? []).map(({ name, classification }) => ({
      place: 'tool' as const,
      name,
      evidence: classification.evidence,
    }));
    const prompts = (this.value('prompts')?.items ?? []).map((prompt) => read('prompt', prompt));
    const resources = this.value('resources')?.items ?? [];
    const templates = this.value('resourceTemplates')?.items ?? [];
    // A limit of their own, so that a long list of resources does not cut the reading of the tools short.
    const limit = sharedSizeLimit([...resources, ...templates]);
    const handshake = this.value('handshake');
    return [
      read('instructions', handshake?.instructions),
      read('server info', handshake?.serverInfo),
      ...tools,
      ...prompts,
      ...resources.map((resource) => read('resource', resource, limit)),
      ...templates.map((template) => read('resource template', template, limit)),
    ];
  });

  #labelled(label: string): PoisonedText[] {
    return this.#texts().flatMap((text) => {
      const evidence = text.evidence.filter((item) => item.label === label);
      return evidence.length > 0 ? { ...text, evidence } : [];
    });
  }

  /** A probe's value, or `undefined` unless it was observed. */
  value<Id extends ProbeId>(id: Id): SeenValue<Id> | undefined {
    const result: ProbeResult<unknown> = this.seen[id];
    return result.state === 'ok' ? (result.value as SeenValue<Id>) : undefined;
  }
}

export type SeenValue<Id extends ProbeId> = Id extends ListProbe ? List : ProbeValue<Id>;

/** The results that may count. Without a handshake, what else a host happened to answer earns nothing. */
function seenOf(probes: Probes): Seen {
  const seen: Record<string, ProbeResult<unknown>> = { ...probes };
  for (const id of LIST_PROBES) seen[id] = listOf(probes, id);
  if (probes.handshake.state !== 'ok') {
    for (const id of PROBE_IDS) {
      const counts = PROBES[id].beforeSignIn && isGated(probes.handshake);
      if (seen[id]?.state === 'ok' && !counts) seen[id] = NOT_ATTEMPTED;
    }
  }
  return seen as Seen;
}
