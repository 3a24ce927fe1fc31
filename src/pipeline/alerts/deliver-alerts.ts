import { pause } from '../../common/process/pause.js';
import { createHttp, type Environment, failureOfError, type Http } from '../../net/index.js';
import { markDelivered, undeliveredAlerts } from '../../store/alerts/alert-outbox.js';
import { withRetries } from '../../store/errors.js';
import type { ServerEvent } from '../../store/queries/events.js';
import type { Store } from '../../store/store.js';
import { signedRequest, type Webhook } from './webhook.js';

export const TRIES = 4;
const DEFAULT_RETRY_DELAY_MS = 1000;
const ALERTS_A_PAGE = 100;
/** These refuse the one alert, which must not block those behind it. Any other status may pass. */
const REFUSALS = [413, 422];

export interface AlertDelivery {
  readonly delivered: number;
  /** Turned down for good by the receiver. */
  readonly refused: number;
  /** Why the rest are kept for later. */
  readonly error?: string;
}

export interface DeliveryOptions {
  readonly contact?: string;
  readonly env?: Environment;
  readonly signal?: AbortSignal;
  readonly onNotice?: (message: string) => void;
}

type Answer =
  { readonly outcome: 'delivered' | 'refused' } | { readonly outcome: 'failed'; readonly error: string };

/** Sends the undelivered alerts, oldest first and each at least once. It stops at one that does not get through. */
export async function deliverAlerts(
  store: Store,
  webhook: Webhook,
  options: DeliveryOptions = {},
): Promise<AlertDelivery> {
  const { contact, env, signal, onNotice } = options;
  const http = createHttp({ allowedOrigins: [webhook.url], hostRate: 0, contact, env, signal });
  const counts = { delivered: 0, refused: 0 };
  const nextPage = () => withRetries(() => undeliveredAlerts(store, ALERTS_A_PAGE));
  try {
    for (let page = await nextPage(); page.length > 0; page = await nextPage()) {
      for (const event of page) {
        const answer = await sendWithRetries(http, webhook, event, signal);
        if (answer.outcome === 'failed') {
          if (!signal?.aborted)
            onNotice?.(`the webhook failed (${answer.error}); its alerts are kept for later`);
          return { ...counts, error: answer.error };
        }
        if (answer.outcome === 'refused')
          onNotice?.(`the webhook refused alert ${event.id}, on ${event.server}`);
        counts[answer.outcome]++;
        await withRetries(() => markDelivered(store, event.id));
      }
    }
    return counts;
  } finally {
    await http.close();
  }
}

async function sendWithRetries(
  http: Http,
  webhook: Webhook,
  event: ServerEvent,
  signal: AbortSignal | undefined,
): Promise<Answer> {
  const { retryDelayMs = DEFAULT_RETRY_DELAY_MS } = webhook;
  for (let tries = 1; ; tries++) {
    const answer = await send(http, webhook, event);
    if (answer.outcome !== 'failed' || tries === TRIES || signal?.aborted) return answer;
    await pause(retryDelayMs * 2 ** (tries - 1), signal);
  }
}

async function send(http: Http, { url, secret }: Webhook, event: ServerEvent): Promise<Answer> {
  try {
    const response = await http.request(url, signedRequest(event, secret, new Date()));
    response.discard();
    const { status } = response;
    if (status >= 200 && status < 300) return { outcome: 'delivered' };
    return REFUSALS.includes(status)
      ? { outcome: 'refused' }
      : { outcome: 'failed', error: `HTTP ${status}` };
  } catch (error) {
    return { outcome: 'failed', error: failureOfError(error).detail };
  }
}
