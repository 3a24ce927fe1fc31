import { setTimeout as sleep } from 'node:timers/promises';
import { ConnectError, mostTelling } from './connect-error.js';
import { Conversation, type ConversationOptions, type Turn } from './conversation.js';
import {
  askDiscover,
  connectErrorOf,
  evidenceOf,
  type Greeting,
  initialize,
  isModern,
  modernGreeting,
} from './handshake.js';
import { START_TIMEOUT_MS } from './limits.js';
import { StdioTransport } from './transports/stdio.js';
import type { Era, StdioTarget } from './types.js';

/** How long `server/discover` goes unanswered before `initialize` follows it. */
const DISCOVER_PATIENCE_MS = 2_000;

type Attempt = Greeting | ConnectError;

/** Starts a command and finds its era. It is started a second time only when finding out spoilt the first. */
export async function greetStdio(target: StdioTarget, options: ConversationOptions): Promise<Attempt> {
  const conversation = new Conversation((listener) => new StdioTransport(target, listener, options), options);
  const attempt = await greet(conversation, options.era, options.timeoutMs ?? START_TIMEOUT_MS);
  if (typeof attempt !== 'string' && !(attempt instanceof ConnectError)) return attempt;
  await conversation.transport.close();
  return typeof attempt === 'string' ? greetStdio(target, { ...options, era: attempt }) : attempt;
}

/** An era in place of an attempt means: start again, and speak only that. */
async function greet(
  conversation: Conversation,
  era: Era | undefined,
  timeoutMs: number,
): Promise<Attempt | Era> {
  if (era === 'legacy') return initialize(conversation, { timeoutMs });
  const asking = askDiscover(conversation, timeoutMs);
  const patience = () => sleep(Math.min(DISCOVER_PATIENCE_MS, timeoutMs / 2), undefined, { ref: false });
  const discovery = await (era === 'modern' ? asking : Promise.race([asking, patience()]));
  if (!discovery) return greetSilent(conversation, asking, timeoutMs);

  const greeting = modernGreeting(conversation, discovery);
  if (greeting || era === 'modern') return greeting ?? connectErrorOf(discovery);
  return unlessCrashed(await initialize(conversation, { discovery, timeoutMs }), discovery);
}

/** The process is slow to start, or ignores what it doesn't know. */
async function greetSilent(
  conversation: Conversation,
  asking: Promise<Turn>,
  timeoutMs: number,
): Promise<Attempt | Era> {
  const initializing = initialize(conversation, { timeoutMs });
  const discovery = await Promise.race([asking, initializing.then(() => undefined)]);
  // A server of both eras would now be held to the older one by the `initialize` that is on its way.
  if (discovery && isModern(discovery)) return 'modern';
  return unlessCrashed(await initializing, discovery);
}

/** Some older servers exit at any first message but `initialize`. */
function unlessCrashed(attempt: Attempt, discovery: Turn | undefined): Attempt | Era {
  if (!(attempt instanceof ConnectError)) return attempt;
  return attempt.failure.cause === 'process_exited' ? 'legacy' : mostTelling(attempt, evidenceOf(discovery));
}
