import type { FailureCause } from '../observation/probe-result.js';
import { PROBES, type ProbeId } from '../observation/probes.js';
import { isGated } from '../status.js';
import type { Subject } from './subject.js';

/** A part of an observation that a dimension or a claim can rest on. */
export type Source = ProbeId | 'listing' | 'history' | 'package';

/** Failures in which we held back, so that nothing was seen to fail. */
const NOT_LOOKED: readonly FailureCause[] = ['throttled', 'opted_out', 'private_address'];

/** Why a source can't be judged: our method has nothing to read, we did not see it, or it failed by their fault. */
export type Gap =
  | { readonly kind: 'nothing_to_read'; readonly reason: string }
  | { readonly kind: 'unseen' | 'failed'; readonly reason: string; readonly probe: ProbeId };

/**
 * `undefined` when the source was observed. "Nothing to read" follows from what was asked to be judged, never
 * from a probe's own word, or a result that went missing could lift a score by leaving the denominator.
 */
export function gapOf(subject: Subject, source: Source): Gap | undefined {
  const { format, listing, history } = subject.server.observation;
  if (source === 'listing') return listing ? undefined : nothingToRead('there is no listing');
  if (source === 'history') return history ? undefined : nothingToRead('there is no earlier run');
  if (source === 'package') return packageGap(subject);
  const { title, since, httpOnly } = PROBES[source];
  if (since > format) return nothingToRead(`${title} is a newer probe than this observation`);
  if (httpOnly && subject.endpoint.kind !== 'remote')
    return nothingToRead(
      subject.endpoint.kind === 'package' ? 'a package is not reached over the network' : 'stdio has no HTTP',
    );
  // A server without tools has none to call.
  if (source === 'unknownTool' && subject.value('tools')?.served === false) return undefined;

  const result = subject.seen[source];
  if (result.state === 'ok') return undefined;
  if (result.state === 'missing') {
    const hasHandshake = subject.seen.handshake.state === 'ok';
    if (!hasHandshake) return { kind: 'unseen', probe: 'handshake', reason: 'there was no handshake' };
    return { kind: 'unseen', probe: source, reason: `${title} was not observed` };
  }
  if (isGated(result)) return { kind: 'unseen', probe: source, reason: `${title} needs sign-in or payment` };
  const theirs = result.fault === 'theirs' && !NOT_LOOKED.includes(result.cause);
  if (theirs) return { kind: 'failed', probe: source, reason: `${title} failed (${result.cause})` };
  return { kind: 'unseen', probe: source, reason: `${title} was not observed (${result.cause})` };
}

function packageGap({ endpoint: { package: record } }: Subject): Gap | undefined {
  if (!record) return nothingToRead('it is not a package');
  const isInstallable = record.facts !== null && record.outcome !== 'not_installable';
  return isInstallable
    ? undefined
    : { kind: 'unseen', probe: 'handshake', reason: 'the package was not installed' };
}

function nothingToRead(reason: string): Gap {
  return { kind: 'nothing_to_read', reason };
}
