import type { FailureCause } from '../../scoring/observation/probe-result.js';
import type { Http } from '../net/index.js';
import { ConnectError, mostInformative } from './connect-error.js';
import { Conversation, type ConversationOptions } from './conversation.js';
import {
  askDiscover,
  type CompletedHandshake,
  connectErrorOf,
  evidenceOf,
  initialize,
  modernHandshake,
} from './handshake.js';
import { HttpSseTransport } from './transports/http-sse.js';
import { EVENT_STREAM, mediaTypeOf } from './transports/read-body.js';
import { StreamableHttpTransport } from './transports/streamable-http.js';
import type { HttpTarget } from './types.js';

/** A Streamable HTTP server that is listed as `sse` may open a stream for a GET, and say nothing on it. */
const FIRST_ENDPOINT_WAIT_MS = 2_000;
/** Some older servers hang or drop the connection at a method that they don't know. */
const RETRY_WITH_OTHER_METHOD: ReadonlySet<FailureCause> = new Set(['timeout', 'reset']);
/** Something answered, and may yet speak the other transport. */
const RETRY_WITH_OTHER_TRANSPORT: ReadonlySet<FailureCause> = new Set([
  'not_mcp',
  'http_error',
  'rpc_error',
  'server_error',
]);

type Attempt = CompletedHandshake | ConnectError;

/** Finds the transport and the era of a URL. */
export async function handshakeOverHttp(
  target: HttpTarget,
  http: Http,
  options: ConversationOptions,
): Promise<Attempt> {
  const overPost = () => tryStreamable(target, http, options);
  const overStream = (endpointWaitMs?: number) => trySse(target, http, options, endpointWaitMs);
  if (options.era === 'modern') return overPost();
  if (target.transport !== 'sse') return orElse(await overPost(), async () => (await overStream()).attempt);

  const { attempt, wasSilent } = await overStream(FIRST_ENDPOINT_WAIT_MS);
  // A demand for credentials or a hang on GET does not mean that POST will fail.
  const isInconclusive =
    attempt instanceof ConnectError &&
    (attempt.challenge || RETRY_WITH_OTHER_METHOD.has(attempt.failure.cause));
  const second = isInconclusive ? better(attempt, await overPost()) : await orElse(attempt, overPost);
  return wasSilent ? orElse(second, async () => (await overStream()).attempt) : second;
}

async function orElse(first: Attempt, next: () => Promise<Attempt>): Promise<Attempt> {
  if (!(first instanceof ConnectError)) return first;
  // Gateways answer a bare 403 to a method that they have no route for.
  const mayBeTheRoute = first.challenge?.httpStatus === 403 && first.challenge.scheme === null;
  return mayBeTheRoute || RETRY_WITH_OTHER_TRANSPORT.has(first.failure.cause)
    ? better(first, await next())
    : first;
}

function better(first: ConnectError, second: Attempt): Attempt {
  return second instanceof ConnectError ? mostInformative(first, second) : second;
}

async function tryStreamable(target: HttpTarget, http: Http, options: ConversationOptions): Promise<Attempt> {
  const newConversation = () =>
    new Conversation((listener) => new StreamableHttpTransport(target, http, listener), options);
  // Each era has its own record: how an older server refuses `server/discover` is no deviation.
  const modern = options.era === 'legacy' ? undefined : newConversation();
  const discovery = modern && (await askDiscover(modern));
  if (modern && discovery) {
    const { outcome } = discovery;
    const completed = modernHandshake(modern, discovery);
    if (completed) return redirected(completed, target, discovery.exchange?.head?.url);
    const isFinal = outcome.kind === 'failed' && !RETRY_WITH_OTHER_METHOD.has(outcome.failure.cause);
    if (isFinal || options.era === 'modern') return connectErrorOf(discovery);
  }
  const attempt = await initialize(newConversation(), { discovery });
  if (attempt instanceof ConnectError) return mostInformative(attempt, evidenceOf(discovery));
  return redirected(attempt, target, attempt.request.exchange?.head?.url);
}

async function trySse(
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

function redirected(
  completed: CompletedHandshake,
  { url }: HttpTarget,
  answeredAt: string | undefined,
): CompletedHandshake {
  if (answeredAt === undefined || answeredAt === url) return completed;
  const asked = new URL(url);
  if (answeredAt === asked.origin + asked.pathname + asked.search + asked.hash) return completed;
  return { ...completed, handshake: { ...completed.handshake, redirectedTo: answeredAt } };
}
