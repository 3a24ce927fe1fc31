import type { FailureCause } from '../../scoring/observation/probe-result.js';
import type { Http } from '../net/index.js';
import { ConnectError, mostTelling } from './connect-error.js';
import { Conversation, type ConversationOptions } from './conversation.js';
import {
  askDiscover,
  connectErrorOf,
  evidenceOf,
  type Greeting,
  initialize,
  modernGreeting,
} from './handshake.js';
import { HttpSseTransport } from './transports/http-sse.js';
import { EVENT_STREAM, mediaTypeOf } from './transports/read-body.js';
import { StreamableHttpTransport } from './transports/streamable-http.js';
import type { HttpTarget } from './types.js';

/** A Streamable HTTP server that is listed as `sse` may open a stream for a GET, and say nothing on it. */
const FIRST_ENDPOINT_WAIT_MS = 2_000;
/** Some older servers hang or drop the connection at a method that they don't know. */
const MAY_BE_THE_METHOD: ReadonlySet<FailureCause> = new Set(['timeout', 'reset']);
/** Something answered, and may yet speak the other transport. */
const MAY_BE_THE_TRANSPORT: ReadonlySet<FailureCause> = new Set([
  'not_mcp',
  'http_error',
  'rpc_error',
  'server_error',
]);

type Attempt = Greeting | ConnectError;

/** Finds the transport and the era of a URL. */
export async function greetHttp(
  target: HttpTarget,
  http: Http,
  options: ConversationOptions,
): Promise<Attempt> {
  const overPost = () => greetStreamable(target, http, options);
  const overStream = (endpointWaitMs?: number) => greetSse(target, http, options, endpointWaitMs);
  if (options.era === 'modern') return overPost();
  if (target.transport !== 'sse') return orElse(await overPost(), async () => (await overStream()).attempt);

  const { attempt, wasSilent } = await overStream(FIRST_ENDPOINT_WAIT_MS);
  // A gate or a hang on GET says nothing of POST.
  const isOpenQuestion =
    attempt instanceof ConnectError && (attempt.challenge || MAY_BE_THE_METHOD.has(attempt.failure.cause));
  const second = isOpenQuestion ? better(attempt, await overPost()) : await orElse(attempt, overPost);
  return wasSilent ? orElse(second, async () => (await overStream()).attempt) : second;
}

async function orElse(first: Attempt, next: () => Promise<Attempt>): Promise<Attempt> {
  if (!(first instanceof ConnectError)) return first;
  // Gateways answer a bare 403 to a method that they have no route for.
  const mayBeTheRoute = first.challenge?.httpStatus === 403 && first.challenge.scheme === null;
  return mayBeTheRoute || MAY_BE_THE_TRANSPORT.has(first.failure.cause) ? better(first, await next()) : first;
}

function better(first: ConnectError, second: Attempt): Attempt {
  return second instanceof ConnectError ? mostTelling(first, second) : second;
}

async function greetStreamable(
  target: HttpTarget,
  http: Http,
  options: ConversationOptions,
): Promise<Attempt> {
  const converse = () =>
    new Conversation((listener) => new StreamableHttpTransport(target, http, listener), options);
  // Each era has its own record: how an older server refuses `server/discover` is no deviation.
  const modern = options.era === 'legacy' ? undefined : converse();
  const discovery = modern && (await askDiscover(modern));
  if (modern && discovery) {
    const { outcome } = discovery;
    const greeting = modernGreeting(modern, discovery);
    if (greeting) return redirected(greeting, target, discovery.exchange?.head?.url);
    const isFinal = outcome.kind === 'failed' && !MAY_BE_THE_METHOD.has(outcome.failure.cause);
    if (isFinal || options.era === 'modern') return connectErrorOf(discovery);
  }
  const attempt = await initialize(converse(), { discovery });
  if (attempt instanceof ConnectError) return mostTelling(attempt, evidenceOf(discovery));
  return redirected(attempt, target, attempt.turn.exchange?.head?.url);
}

async function greetSse(
  target: HttpTarget,
  http: Http,
  options: ConversationOptions,
  endpointWaitMs: number | undefined,
): Promise<{ attempt: Attempt; wasSilent: boolean }> {
  const conversation = new Conversation((listener) => new HttpSseTransport(target, http, listener), options);
  const { transport } = conversation;
  const opening = await conversation.perform({ method: 'initialize' }, (settings) =>
    transport.open({ ...settings, endpointWaitMs }),
  );
  const head = opening.exchange?.head;
  const wasSilent = !transport.isOpen && head !== undefined && mediaTypeOf(head) === EVENT_STREAM;
  const attempt = transport.isOpen ? await initialize(conversation) : connectErrorOf(opening);
  if (!(attempt instanceof ConnectError))
    return { attempt: redirected(attempt, target, head?.url), wasSilent };
  await transport.close();
  return { attempt, wasSilent };
}

function redirected(greeting: Greeting, { url }: HttpTarget, answeredAt: string | undefined): Greeting {
  if (answeredAt === undefined || answeredAt === url) return greeting;
  const asked = new URL(url);
  if (answeredAt === asked.origin + asked.pathname + asked.search + asked.hash) return greeting;
  return { ...greeting, handshake: { ...greeting.handshake, redirectedTo: answeredAt } };
}
