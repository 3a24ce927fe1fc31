import { setTimeout as sleep } from 'node:timers/promises';
import { ConnectError, mostInformative } from './connect-error.js';
import { Conversation, type ConversationOptions, type SentRequest } from './conversation.js';
import {
  askDiscover,
  type CompletedHandshake,
  connectErrorOf,
  evidenceOf,
  initialize,
  isModern,
  modernHandshake,
} from './handshake.js';
import { START_TIMEOUT_MS } from './limits.js';
import { StdioTransport } from './transports/stdio.js';
import type { Era, StdioTarget } from './types.js';

/** How long `server/discover` goes unanswered before `initialize` follows it. */
const DISCOVER_WAIT_MS = 2_000;

type Attempt = CompletedHandshake | ConnectError;

/** Starts a command and finds its era. It is restarted only if detecting the era left it unusable. */
export async function handshakeOverStdio(
  target: StdioTarget,
  options: ConversationOptions,
): Promise<Attempt> {
  const conversation = new Conversation((listener) => new StdioTransport(target, listener, options), options);
  const timeoutMs = options.startTimeoutMs ?? options.timeoutMs ?? START_TIMEOUT_MS;
  const attempt = await handshake(conversation, options.era, timeoutMs);
  if (typeof attempt !== 'string' && !(attempt instanceof ConnectError)) return attempt;
  await conversation.transport.close();
  return typeof attempt === 'string' ? handshakeOverStdio(target, { ...options, era: attempt }) : attempt;
}

/** Returns an era when the process must be restarted and spoken to in that era only. */
async function handshake(
  conversation: Conversation,
  era: Era | undefined,
  timeoutMs: number,
): Promise<Attempt | Era> {
  if (era === 'legacy') return initialize(conversation, { timeoutMs });
  const asking = askDiscover(conversation, timeoutMs);
  const waitLimit = () => sleep(Math.min(DISCOVER_WAIT_MS, timeoutMs / 2), undefined, { ref: false });
  const discovery = await (era === 'modern' ? asking : Promise.race([asking, waitLimit()]));
  if (!discovery) return handshakeUnanswered(conversation, asking, timeoutMs);

  const completed = modernHandshake(conversation, discovery);
  if (completed || era === 'modern') return completed ?? connectErrorOf(discovery);
  return unlessCrashed(await initialize(conversation, { discovery, timeoutMs }), discovery);
}

/** The process is slow to start, or ignores what it doesn't know. */
async function handshakeUnanswered(
  conversation: Conversation,
  asking: Promise<SentRequest>,
  timeoutMs: number,
): Promise<Attempt | Era> {
  const initializing = initialize(conversation, { timeoutMs });
  // A stateless server may refuse `initialize` before it answers the earlier request.
  const afterInitialize = initializing.then((attempt) =>
    attempt instanceof ConnectError ? asking : undefined,
  );
  const discovery = await Promise.race([asking, afterInitialize]);
  // A server of both eras would now be held to the older one by the `initialize` that is on its way.
  if (discovery && isModern(discovery)) return 'modern';
  return unlessCrashed(await initializing, discovery);
}

/** Some older servers exit at any first message but `initialize`. */
function unlessCrashed(attempt: Attempt, discovery: SentRequest | undefined): Attempt | Era {
  if (!(attempt instanceof ConnectError)) return attempt;
  return attempt.failure.cause === 'process_exited'
    ? 'legacy'
    : mostInformative(attempt, evidenceOf(discovery));
}
