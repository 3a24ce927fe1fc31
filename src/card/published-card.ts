import { nameOf } from '../../json/values.js';
import { type FoundCard, sortCards } from '../../scoring/card/select-card.js';
import { unattemptedProbes } from '../../scoring/observation/probes.js';
import { UnobservableError } from '../common/errors.js';
import { redactMessage } from '../common/secrets/index.js';
import { causeWords } from '../common/text/status-words.js';
import type { Target } from '../mcp/index.js';
import { createHttp } from '../net/index.js';
import { findCards } from '../probes/documents/cards.js';
import { fetchDocument } from '../probes/documents/fetch-documents.js';
import type { LiveServerOptions } from './read-server.js';

/** The card that a census would find for this URL. No credential is sent, since a stranger has none. */
export async function publishedCard(
  url: string,
  target: Target,
  secrets: readonly string[],
  options: LiveServerOptions,
): Promise<FoundCard | undefined> {
  const ca = target.kind === 'http' ? target.credentials?.ca : undefined;
  const http = createHttp({
    ...options,
    allowedOrigins: [url],
    credentials: ca ? [{ origin: url, ca }] : [],
  });
  const fetch = (address: string, accept?: string) => fetchDocument(http, address, accept);
  const cards = await findCards(new URL(url), { own: fetch, shared: fetch }).finally(() => http.close());
  if (cards.state === 'failed') {
    const detail = redactMessage(cards.detail, secrets);
    throw new UnobservableError(
      `the published card could not be read: ${causeWords(cards.cause)} (${detail})`,
    );
  }
  const { own } = sortCards({
    probed: true,
    url,
    declaredTransport: null,
    sharedOrigin: false,
    authenticated: false,
    probes: { ...unattemptedProbes(true), cards },
  });
  return own.find(({ tools }) => tools?.some(nameOf)) ?? own[0];
}
