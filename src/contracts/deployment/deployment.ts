import type { JsonObject } from '../../../json/values.js';
import { connect, isDisconnect, Reconnector, type Target } from '../../mcp/index.js';
import { notingTokens, secretsOfTarget } from '../../mcp/target-secrets.js';

import { isPlainRead, type PlainRead } from '../../mcp/tool-call/index.js';
import {
  type Credentials,
  createHttp,
  type Environment,
  type Http,
  isLoopbackHost,
  type Resolver,
} from '../../net/index.js';
import { NO_TIER } from '../file/schema.js';
import { type CallReply, type NoReply, noReply, replyOf } from './reply.js';
import { connectTier, type TierConnection } from './tier-connection.js';
import { addressOf, type DeploymentConfig, targetFor } from './tier-target.js';

export interface DeploymentOptions {
  /** Lets a server that is not on this machine be sent more than reads. */
  readonly allowWrites?: boolean;
  readonly allowPrivate?: boolean;
  /** For one answer, where the file sets none. Default 10,000. */
  readonly timeoutMs?: number;
  /** Requests a second to a server that is not on this machine. Default 10; 0 lifts the limit. */
  readonly hostRate?: number;
  readonly env?: Environment;
  readonly resolver?: Resolver;
}

/** A key of `tiers`, or `undefined` for the server's own credentials. */
export type TierName = string | undefined;

interface Setting extends DeploymentOptions {
  readonly refusals: readonly string[];
  /** Other URLs that the user wrote, which may therefore be private. */
  readonly urls?: readonly string[];
}

/** One running copy of the server, as each tier sees it. Every call of a test run goes through here. */
export class Deployment {
  readonly http: Http;
  /** Its address, without secrets. */
  readonly shown: string;
  /** Grows as tokens are fetched. */
  readonly secrets: string[] = [];
  readonly #config: DeploymentConfig;
  readonly #setting: Setting;
  readonly #isLocal: boolean;
  readonly #connections = new Map<TierName, Reconnector<TierConnection>>();
  readonly #targets = new Map<TierName, Target>();
  readonly #reads = new Map<string, PlainRead>();
  #tools: Map<string, JsonObject> | null = null;

  constructor(config: DeploymentConfig, setting: Setting) {
    const address = addressOf(config);
    const { allowPrivate, env, resolver, timeoutMs, urls = [] } = setting;
    this.#config = config;
    this.#setting = setting;
    this.#isLocal = address.kind === 'stdio' || isLoopbackHost(new URL(address.url).hostname);
    this.shown = secretsOfTarget(address).shown;
    this.http = createHttp({
      allowedOrigins: address.kind === 'http' ? [address.url, ...urls] : urls,
      hostRate: this.#isLocal ? 0 : setting.hostRate,
      allowPrivate,
      env,
      resolver,
      timeoutMs,
    });
  }

  /** Every tool that any tier was shown; `null` when none could list them. */
  get tools(): ReadonlyMap<string, JsonObject> | null {
    return this.#tools;
  }

  /** Reads the credentials of these tiers, so that a bad file is found before anything is sent. */
  async prepare(tiers: Iterable<TierName>): Promise<void> {
    const { env = process.env, allowPrivate, timeoutMs, refusals } = this.#setting;
    for (const tier of new Set(tiers)) {
      const bare = await targetFor(this.#config, tier, env, allowPrivate);
      const target = bare.kind === 'http' ? notingTokens(bare, this.secrets) : bare;
      this.secrets.push(...secretsOfTarget(target).secrets);
      this.#targets.set(tier, target);
      // Contracts call real tools, which would ask for what we declare and then fail at our refusal.
      const open = () => connect(target, { http: this.http, env, timeoutMs, plainClient: true });
      this.#connections.set(tier, new Reconnector(() => connectTier(open, refusals)));
    }
  }

  /** Connects as each of these tiers, and gives those that could not connect. */
  async open(tiers: Iterable<TierName>): Promise<Map<TierName, NoReply>> {
    const rejected = new Map<TierName, NoReply>();
    const wanted = [...new Set(tiers)];
    const states = await Promise.all(wanted.map((tier) => this.#connectionOf(tier).current()));
    for (const [index, state] of states.entries()) {
      if ('reply' in state) rejected.set(wanted[index], state.reply);
      else if (state.tools) this.#tools = new Map([...state.tools, ...(this.#tools ?? [])]);
    }
    return rejected;
  }

  credentialsOf(tier: TierName): Credentials | undefined {
    const target = this.#targets.get(tier);
    return target?.kind === 'http' ? target.credentials : undefined;
  }

  isRead(tool: string): PlainRead {
    const definition = this.#tools?.get(tool);
    if (!definition) return { plain: false, reason: 'its definition could not be read' };
    const verdict = this.#reads.get(tool) ?? isPlainRead(definition);
    this.#reads.set(tool, verdict);
    return verdict;
  }

  /** Why this tier's call of this tool would not be sent. */
  async reasonNotToCall(tool: string, tier: TierName): Promise<NoReply | undefined> {
    const state = await this.#connectionOf(tier).current();
    if ('reply' in state) {
      const byTls = state.failure?.cause === 'tls' || state.failure?.cause === 'reset';
      return byTls && this.#wantsAnotherCertificate(tier)
        ? noReply('tier_drift', state.reply.problem.message, 'tls')
        : state.reply;
    }
    if (state.tools && !this.#tools?.has(tool))
      return noReply('tool_missing', `the server lists no tool ${tool}`);
    const read = this.#isLocal || this.#setting.allowWrites ? undefined : this.isRead(tool);
    if (!read || read.plain) return undefined;
    return noReply(
      'write_blocked',
      `${tool} needs --allow-writes on a server that is not local: ${read.reason}`,
    );
  }

  async call(tool: string, args: JsonObject, tier: TierName, timeoutMs?: number): Promise<CallReply> {
    const reason = await this.reasonNotToCall(tool, tier);
    if (reason) return reason;
    const state = await this.#connectionOf(tier).current();
    if ('reply' in state) return state.reply;
    const { client, tools } = state;
    const inputSchema = tools?.get(tool)?.inputSchema;
    const outcome = await client.callTool(tool, args, { timeoutMs, inputSchema, longStream: true });
    // Over Streamable HTTP each request has its own connection, so the session outlives a dropped one.
    const isSingleChannel = client.handshake.transport !== 'streamable-http';
    if (isSingleChannel && outcome.kind === 'failed' && isDisconnect(outcome.failure.cause))
      this.#connectionOf(tier).markLost(state);
    const reply = replyOf(outcome, this.#setting.refusals);
    // A tool that is hidden from a tier may still be open to it, so it is called all the same.
    const isHidden = tools?.has(tool) === false;
    const deniesIt = reply.kind === 'error' && /not found|unknown|no such|disabled/i.test(reply.text);
    return isHidden && deniesIt ? { ...reply, refusedBy: reply.refusedBy ?? 'not_offered' } : reply;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#connections.values()].map((connection) => connection.close()));
    await this.http.close();
  }

  #connectionOf(tier: TierName): Reconnector<TierConnection> {
    const connection = this.#connections.get(tier);
    if (!connection) throw new Error(`there is no tier ${tier ?? NO_TIER}`);
    return connection;
  }

  /** A broken TLS connection is a refusal only when a tier with another certificate got in. */
  #wantsAnotherCertificate(tier: TierName): boolean {
    const own = this.credentialsOf(tier)?.cert;
    const certificates = [...this.#targets.keys()].map((other) => this.credentialsOf(other)?.cert);
    return this.#tools !== null && certificates.some((cert) => cert !== undefined && cert !== own);
  }
}
