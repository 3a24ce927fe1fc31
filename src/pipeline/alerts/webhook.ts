import { createHmac } from 'node:crypto';
import { digestText } from '../../../scoring/digest.js';
import { InputError } from '../../common/errors.js';
import type { HttpRequest } from '../../net/index.js';
import type { ServerEvent } from '../../store/queries/events.js';

const ENCODED_SECRET = /^whsec_([A-Za-z0-9+/]+={0,2})$/;

export interface Webhook {
  readonly url: string;
  /** `whsec_` and a key in base64, or any other text, which is then the key itself. */
  readonly secret: string;
  /** The wait before a second try, which doubles for each try after it. Default 1,000. */
  readonly retryDelayMs?: number;
}

/** The address is left out of messages, since its path is often a secret too. */
export function checkWebhookUrl(address: string): void {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError('the webhook is not an http or https URL');
  if (url.username || url.password)
    throw new InputError("the webhook's URL holds a login, which is never sent");
}

/** One alert, signed as the Standard Webhooks specification has it. Its id is the same on every try. */
export function signedRequest(event: ServerEvent, secret: string, now: Date): HttpRequest {
  const body = JSON.stringify({ type: `alert.${event.alert}`, timestamp: event.at, data: event });
  const id = `alert_${digestText(`${event.id} ${event.at} ${event.server}`).slice(0, 32)}`;
  const timestamp = String(Math.floor(now.getTime() / 1000));
  const encoded = ENCODED_SECRET.exec(secret)?.[1];
  const key = encoded ? Buffer.from(encoded, 'base64') : secret;
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    },
    body,
    maxRedirects: 0,
    idempotent: true,
  };
}
