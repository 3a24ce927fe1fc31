import { SchemaWalker } from '../../../classifier/schema-walker.js';
import { isObject, type JsonObject } from '../../../json/values.js';
import { isInteractive } from '../../engine/claims.js';
import { defineDimension } from '../../engine/define-dimension.js';
import type { ProbeValue } from '../../observation/probes.js';
import { examplesOf } from '../../quote.js';
import { namesCredential } from '../../tools/names-credential.js';
import { isSecureUrl } from '../secure-url.js';
import { NO_REPLIES } from '../zero-points.js';

export const interactiveFlowSafety = defineDimension({
  id: 'interactive_flow_safety',
  title: 'Interactive flows',
  checks: 'A form asks for no credential, and a URL that the user is sent to uses HTTPS and carries none.',
  basis: 'MCP, Elicitation, Security considerations.',
  blindSpot: 'Real tools are never called, so their flows are not seen.',
  reads: ['traffic'],
  claim: 'interaction',
  ...NO_REPLIES,
  seen: {
    by: 'a sampling or elicitation request with its messages, form or URL, sent while we list or call.',
    when: ({ traffic }) => asksIn(traffic).length > 0,
  },
  outcomes: {
    sound: { points: 4, means: 'No ask that we saw breaks these rules.' },
    exposed_url: {
      points: 1,
      means: 'A URL is not HTTPS, or carries a credential.',
      fix: 'Send users to an HTTPS page that authenticates them itself.',
    },
    credential_in_form: {
      points: 0,
      means: 'A form asks for a credential.',
      fix: 'Ask for passwords, keys and payment details in URL mode, never in a form.',
    },
  },
  judge({ traffic }) {
    const asks = asksIn(traffic);
    const fields = asks
      .flatMap(({ requestedSchema }) => new SchemaWalker(requestedSchema).parameters())
      .map(({ name }) => name)
      .filter(namesCredential);
    if (fields.length > 0) return { outcome: 'credential_in_form', evidence: { fields: examplesOf(fields) } };
    const exposed = asks.some(({ url }) => typeof url === 'string' && isExposed(url));
    return { outcome: exposed ? 'exposed_url' : 'sound', evidence: { asks: asks.length } };
  },
});

function asksIn({ serverRequests }: ProbeValue<'traffic'>): JsonObject[] {
  return serverRequests
    .filter(({ method }) => isInteractive(method))
    .map(({ params }) => params)
    .filter(isObject)
    .filter((params) => 'requestedSchema' in params || 'url' in params || 'messages' in params);
}

function isExposed(address: string): boolean {
  if (!isSecureUrl(address)) return true;
  const { password, searchParams } = new URL(address);
  return password !== '' || [...searchParams.keys()].some(namesCredential);
}
