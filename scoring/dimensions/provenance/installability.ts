import { defineDimension } from '../../engine/define-dimension.js';
import { clip, shortName } from '../../quote.js';
import { NO_HANDSHAKE } from '../zero-points.js';

export const installability = defineDimension({
  id: 'installability',
  title: 'Installability',
  checks: 'A client can connect and get the tools with what it was given: the address and the transport.',
  basis:
    'Our judgement: most clients try only the transport that they are told, and drop credentials on a redirect.',
  reads: ['handshake', 'toolList'],
  claim: 'always',
  ...NO_HANDSHAKE,
  outcomes: {
    connects: { points: 4, means: 'It connects as given.' },
    moved: {
      points: 3,
      means: 'It connects after a redirect to another origin.',
      fix: 'List the address at which the server really answers.',
    },
    other_transport: {
      points: 1,
      means: 'It speaks another transport than the listed one.',
      fix: "Correct the remote's type in the listing.",
    },
  },
  judge({ handshake: { url, declaredTransport, transport, redirectedTo } }) {
    if (declaredTransport !== null && declaredTransport !== transport) {
      return { outcome: 'other_transport', evidence: { listed: shortName(declaredTransport), transport } };
    }
    if (url !== null && redirectedTo !== undefined && originOf(url) !== originOf(redirectedTo)) {
      return { outcome: 'moved', evidence: { redirectedTo: clip(redirectedTo) } };
    }
    return { outcome: 'connects', evidence: { transport } };
  },
});

function originOf(url: string): string {
  return URL.canParse(url) ? new URL(url).origin : url;
}
