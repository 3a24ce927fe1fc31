import type { Behaviour, PackageOutcome, StartTry } from '../../../scoring/observation/package.js';
import { NOT_ATTEMPTED, type ProbeFailure } from '../../../scoring/observation/probe-result.js';
import type { Probes } from '../../../scoring/observation/probes.js';
import { isGated } from '../../../scoring/status.js';
import { maskVolatile } from '../running/mask-volatile.js';
import { type Complaint, lastWordsOf, objectionTo, readComplaint } from './complaint.js';
import type { PackageLaunch } from './launch.js';
import type { Watched } from './sandboxed-try.js';

/** A server may ask its service for these, which it cannot do in the sandbox. */
const MAY_NEED_SERVICE = ['prompts', 'resources', 'resourceTemplates', 'unknownTool'] as const;

/** What one try shows. */
export interface TryVerdict {
  readonly result: StartTry['result'];
  readonly outcome: PackageOutcome;
  readonly complaint: Complaint;
  /** The package's own words, or else what we saw. Empty when it started. */
  readonly detail: string;
  /** Only when it started. */
  readonly probes?: Probes;
}

export function verdictOn(launch: PackageLaunch, watched: Watched & { readonly probes: Probes }): TryVerdict {
  const { probes, output, behaviour, interruption } = watched;
  const { handshake, tools } = probes;
  const failure = [handshake, tools].find((result) => result.state === 'failed');
  const started = {
    result: 'started',
    outcome: 'started',
    complaint: readComplaint(''),
    detail: '',
  } as const;
  if (!failure) return { ...started, probes: withoutExcusedFailures(launch, watched) };

  const hasEnded = failure.cause === 'process_exited';
  const hasAnswered = !hasEnded && failure.cause !== 'timeout';
  const complaint = readComplaint(hasAnswered ? `${output}\nError: ${failure.detail}` : output);
  const lack = lackShownBy(failure, complaint, launch, behaviour);
  const detail =
    interruption?.message ??
    (steadyWords(complaint).replace(/^Error: /, hasAnswered ? '' : '$&') || failure.detail);
  const stopped = interruption && (interruption.cause === 'setup' ? 'no_sandbox' : 'exited');
  if (failure === handshake) {
    const result = hasAnswered ? 'not_mcp' : hasEnded ? 'exited' : 'timed_out';
    return { result, outcome: stopped ?? lack ?? (hasEnded ? 'exited' : 'timed_out'), complaint, detail };
  }
  const excuse = stopped ?? lack ?? (launch.dummies.length > 0 ? 'needs_configuration' : undefined);
  if (!excuse) return { ...started, probes: withoutExcusedFailures(launch, watched) };
  return { result: 'list_failed', outcome: excuse, complaint, detail: `its tool list failed: ${detail}` };
}

/** Its last words, without what differs from one start to the next. */
export function steadyWords(complaint: Complaint): string {
  return maskVolatile(lastWordsOf(complaint))
    .replace(/\b\d\d:\d\d:\d\d(?:[.,]\d+)?|(?<=\(node:|\bpid"?[=: ]{1,2}|process \[)\d+/gi, '…')
    .replace(/(?<=\/tmp\/)[^\s/"']+/g, '…');
}

function lackShownBy(
  failure: ProbeFailure,
  complaint: Complaint,
  { dummies }: PackageLaunch,
  { hosts }: Behaviour,
): PackageOutcome | undefined {
  if (complaint.lacksNetwork) return 'needs_network';
  const asksForInput = complaint.variables.length + complaint.arguments.length > 0;
  const objects = dummies.some((dummy) => objectionTo(dummy, complaint));
  if (asksForInput || objects || isGated(failure)) return 'needs_configuration';
  if (hosts.length > 0) return 'needs_network';
  return complaint.lacksCredentials ? 'needs_configuration' : undefined;
}

/** A request that failed for want of the network or a real credential counts as not made. */
function withoutExcusedFailures(
  launch: PackageLaunch,
  { probes, behaviour }: Watched & { probes: Probes },
): Probes {
  const excused = MAY_NEED_SERVICE.filter((id) => {
    const result = probes[id];
    if (result.state !== 'failed' || result.fault === 'ours') return false;
    return lackShownBy(result, readComplaint(result.detail), launch, behaviour) !== undefined;
  });
  return { ...probes, ...Object.fromEntries(excused.map((id) => [id, NOT_ATTEMPTED])) };
}
