import type { ProbeResult } from './probe-result.js';
import type { Probes } from './probes.js';

export const METHOD_NOT_FOUND = -32601;

export const LIST_PROBES = ['tools', 'prompts', 'resources', 'resourceTemplates'] as const;
export type ListProbe = (typeof LIST_PROBES)[number];

export interface List {
  readonly items: unknown[];
  readonly pages: number;
  readonly cursorLoop: boolean;
  readonly oddPage?: Readonly<Record<string, unknown>>;
  /** Whether the handshake has the capability. */
  readonly declared: boolean;
  /** False when the server has no such method. */
  readonly served: boolean;
}

function declares(probes: Probes, id: ListProbe): boolean {
  const capability = id === 'resourceTemplates' ? 'resources' : id;
  return probes.handshake.state === 'ok' && Boolean(probes.handshake.value.capabilities[capability]);
}

/**
 * One of the server's lists. Not declaring it, or answering "method not found", tells us that there is none,
 * so it reads as empty. Declared tools are the exception: a client that can't list those has lost them.
 */
export function listOf(probes: Probes, id: ListProbe): ProbeResult<List> {
  const result = probes[id];
  const declared = declares(probes, id);
  if (result.state === 'ok') {
    const { items, pages, cursorLoop, oddPage } = result.value;
    return { state: 'ok', value: { items, pages, cursorLoop, oddPage, declared, served: true } };
  }
  const hasNone =
    result.state === 'missing'
      ? result.reason === 'not_claimed' && (!declared || id === 'resourceTemplates')
      : result.fault === 'theirs' && result.rpcCode === METHOD_NOT_FOUND && !(declared && id === 'tools');
  if (!hasNone || probes.handshake.state !== 'ok') return result;
  return { state: 'ok', value: { items: [], pages: 0, cursorLoop: false, declared, served: false } };
}
