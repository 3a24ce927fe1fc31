import { NOT_ATTEMPTED, NOT_CLAIMED, ok } from '../../../scoring/observation/probe-result.js';
import type { Probes, ProbeValue } from '../../../scoring/observation/probes.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { failed } from '../../net/index.js';
import { type Probe, type Visit, whenAnswering } from '../define-probe.js';
import { barePath, type FoundDocument, findFirst } from './document-search.js';
import type { Documents } from './fetch-documents.js';

const OAUTH = '/.well-known/oauth-authorization-server';
const OPENID = '/.well-known/openid-configuration';

export const issuerMetadata: Probe<ProbeValue<'issuerMetadata'>> = { run: whenAnswering(findIssuer) };

/** Reads the metadata of the first authorization server that the resource metadata names. */
async function findIssuer(endpoint: URL, { probes, documents }: Visit): Promise<Probes['issuerMetadata']> {
  const { challenge, resourceMetadata } = probes;
  if (resourceMetadata.state !== 'ok') return NOT_ATTEMPTED;
  const named = resourceMetadata.value?.body.authorization_servers;
  const issuer = Array.isArray(named) ? named.find((entry) => typeof entry === 'string') : undefined;
  if (issuer !== undefined) {
    if (!isHttpUrl(issuer)) return failed('invalid_reply', `the issuer is not an HTTP address: ${issuer}`);
    return readIssuer(issuer, placesOf(new URL(issuer)), documents);
  }
  if (!(challenge.state === 'ok' && challenge.value) && !resourceMetadata.value) return NOT_CLAIMED;

  // Under 2025-03-26 the server's own origin is the issuer.
  return readIssuer(endpoint.origin, [`${endpoint.origin}${OAUTH}`], documents);
}

function placesOf(issuer: URL): string[] {
  const [origin, path] = [issuer.origin, barePath(issuer)];
  return [`${origin}${OAUTH}${path}`, `${origin}${OPENID}${path}`, `${origin}${path}${OPENID}`];
}

async function readIssuer(
  issuer: string,
  places: readonly string[],
  documents: Documents,
): Promise<Probes['issuerMetadata']> {
  const found = await findFirst(places, (url) => documents.shared(url), isMetadata);
  return found.state === 'ok' ? ok({ issuer, document: found.value }) : found;
}

function isMetadata({ body }: FoundDocument): boolean {
  return 'issuer' in body || 'authorization_endpoint' in body || 'token_endpoint' in body;
}
