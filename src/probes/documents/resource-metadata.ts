import { coversEndpoint } from '../../../scoring/observation/oauth.js';
import { ok, voidsObservation } from '../../../scoring/observation/probe-result.js';
import type { Probes, ProbeValue } from '../../../scoring/observation/probes.js';
import { type Probe, type Visit, whenAnswering } from '../define-probe.js';
import { barePath, type FoundDocument, findFirst } from './document-search.js';

const WELL_KNOWN = '/.well-known/oauth-protected-resource';

export const resourceMetadata: Probe<ProbeValue<'resourceMetadata'>> = { run: whenAnswering(findMetadata) };

/** RFC 9728: the address in the challenge, then the well-known one with the endpoint's path, then without. */
async function findMetadata(
  endpoint: URL,
  { probes, documents }: Visit,
): Promise<Probes['resourceMetadata']> {
  const challenge = probes.challenge.state === 'ok' ? probes.challenge.value : null;
  const ofOrigin = `${endpoint.origin}${WELL_KNOWN}`;
  const ofEndpoint = `${ofOrigin}${barePath(endpoint)}`;
  const named = challenge?.parameters.resource_metadata;
  const pointedAt =
    named !== undefined && URL.canParse(named, endpoint.href) ? [new URL(named, endpoint).href] : [];

  const fetch = (url: string) =>
    url === ofEndpoint && url !== ofOrigin ? documents.own(url) : documents.shared(url);
  const accepts = (document: FoundDocument) => {
    if (pointedAt.includes(document.url)) return true;
    // An open server may share its origin with a protected one, whose metadata says nothing of it.
    return isMetadata(document) && (challenge !== null || coversEndpoint(document.body.resource, endpoint));
  };
  const found = await findFirst([...pointedAt, ofEndpoint, ofOrigin], fetch, accepts);
  // A server that asked for nothing owes no metadata, so an error on a path that it never named is no fault.
  return found.state === 'failed' && challenge === null && !voidsObservation(found) ? ok(null) : found;
}

/** Many servers answer every path with the same JSON. */
function isMetadata({ body }: FoundDocument): boolean {
  return 'resource' in body || 'authorization_servers' in body;
}
