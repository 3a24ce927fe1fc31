import { type ConnectOptions, connect, type McpClient, type Target } from '../mcp/index.js';
import type { Reaction } from './reaction.js';

/** The errors with which a server shows that it read the request. */
const ANSWERS_TO_THE_REQUEST = new Set([-32700, -32600, -32601, -32602]);
const BROKEN_CONNECTION = new Set(['reset', 'process_exited']);

/** The client through which the provoking probes go, any one of which may break its session. */
export class Connection {
  readonly #target: Target;
  readonly #options: ConnectOptions;
  #client: McpClient;

  constructor(client: McpClient, target: Target, options: ConnectOptions) {
    this.#client = client;
    this.#target = target.kind === 'http' ? { ...target, transport: client.handshake.transport } : target;
    this.#options = { ...options, era: client.handshake.era };
  }

  /** Runs a probe, and again on a new session when it seems to have met what an earlier one broke. */
  async provoke(probe: (client: McpClient) => Promise<Reaction>): Promise<Reaction> {
    const reaction = await probe(this.#client);
    const { transport, sessionIssued } = this.#client.handshake;
    const hasState = transport !== 'streamable-http' || sessionIssued;
    if (!hasState || !showsLostSession(reaction)) return reaction;
    await this.#client.close();
    this.#client = await connect(this.#target, this.#options);
    return probe(this.#client);
  }

  close(): Promise<void> {
    return this.#client.close();
  }
}

function showsLostSession(reaction: Reaction): boolean {
  if (reaction.state !== 'ok') return reaction.state === 'failed' && BROKEN_CONNECTION.has(reaction.cause);
  const { httpStatus, rpcCode, message = '' } = reaction.value;
  if (/session/i.test(message)) return true;
  return (httpStatus === 404 || httpStatus === 410) && !ANSWERS_TO_THE_REQUEST.has(rpcCode ?? 0);
}
