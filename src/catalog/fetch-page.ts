import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, textOf, tryParseJson } from '../../json/values.js';
import type { FailureCause } from '../../scoring/observation/probe-result.js';
import { UnobservableError } from '../common/errors.js';
import { visibleLine } from '../common/text/visible-text.js';
import { type Http, NetError, parseRetryAfter } from '../net/index.js';
import type { CatalogOptions } from './catalog.js';

export const MAX_TRIES = 5;
const DEFAULT_RETRY_DELAY_MS = 500;
export const MAX_RETRY_AFTER_MS = 120_000;
const PASSING_STATUSES = new Set([408, 425, 429]);
const PASSING_CAUSES = new Set<FailureCause>(['dns', 'refused', 'reset', 'timeout', 'local_network']);

interface Setback {
  readonly cause: string;
  readonly mayPass: boolean;
  readonly retryAfterMs?: number | undefined;
}

/** Fetches one page as JSON, trying again after faults that may pass. `undefined` when it is not JSON. */
export async function fetchPage(
  http: Http,
  url: URL,
  where: string,
  options: CatalogOptions,
): Promise<unknown> {
  const { signal, retryDelayMs = DEFAULT_RETRY_DELAY_MS } = options;
  for (let tries = 1; ; tries++) {
    const outcome = await tryPage(http, url);
    if ('body' in outcome) return outcome.body;
    signal?.throwIfAborted();

    const { cause, mayPass, retryAfterMs = 0 } = outcome;
    const giveUp = (more: string) => new UnobservableError(`cannot read ${where}: ${cause}${more}`);
    if (!mayPass) throw giveUp('');
    if (tries === MAX_TRIES) throw giveUp(`, after ${MAX_TRIES} tries`);
    if (retryAfterMs > MAX_RETRY_AFTER_MS)
      throw giveUp(`; it asks for a wait of ${Math.ceil(retryAfterMs / 1000)} s`);

    const waitMs = Math.max(retryAfterMs, retryDelayMs * 2 ** (tries - 1));
    options.onRetry?.({ cause, waitMs });
    await sleep(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}

async function tryPage(http: Http, url: URL): Promise<{ readonly body: unknown } | Setback> {
  try {
    const response = await http.request(url.href, { headers: { accept: 'application/json' } });
    const { status, headers } = response;
    // Depth is checked row by row later, so that one deep row does not cost its page.
    if (status === 200) return { body: tryParseJson(await response.text()) };
    return {
      cause: `HTTP ${status}${explanationIn(await response.text().catch(() => ''))}`,
      mayPass: status >= 500 || PASSING_STATUSES.has(status),
      retryAfterMs: parseRetryAfter(headers['retry-after']),
    };
  } catch (error) {
    if (!(error instanceof NetError)) throw error;
    return { cause: error.failure.detail, mayPass: PASSING_CAUSES.has(error.failure.cause) };
  }
}

function explanationIn(text: string): string {
  const body = tryParseJson(text);
  const explanation = isObject(body) && (textOf(body.detail) ?? textOf(body.error) ?? textOf(body.message));
  return explanation ? ` (${visibleLine(explanation, 120)})` : '';
}
