import type { Trial } from './gather.js';
import { notEmpty, notNull } from './probes/empty-success.js';
import { missingParameter, wrongType } from './probes/invalid-parameters.js';
import { brokenJson, wrongVersion } from './probes/malformed-request.js';
import type { Probe } from './probes/probe.js';
import { contentItems, resultSchema } from './probes/schema-violation.js';
import { callInTime, requestInTime } from './probes/timeout.js';
import type { AuditProbe, Sighting } from './types.js';

const PROBES: readonly Probe[] = [
  brokenJson,
  wrongVersion,
  missingParameter,
  wrongType,
  requestInTime,
  callInTime,
  contentItems,
  resultSchema,
  notNull,
  notEmpty,
];

/** One failure outweighs any passes, and one pass any number of errors on made-up arguments. */
const BY_WEIGHT = ['failed', 'passed', 'inconclusive'] as const;

export function judgeTrials(trials: readonly Trial[]): AuditProbe[] {
  return PROBES.map((probe) => {
    const { id, mode, checks } = probe;
    const evidence = trials.flatMap((trial) => sightingOf(probe, trial, trials) ?? []);
    const [decisive] = BY_WEIGHT.flatMap((status) => evidence.filter((each) => each.status === status));
    if (!decisive) return skipped(probe, nothingToCall(probe, trials));
    const { status, tool } = decisive;
    const detail = tool === undefined ? decisive.detail : `${tool}: ${decisive.detail}`;
    return {
      id,
      mode,
      checks,
      status,
      detail,
      ...(status === 'inconclusive' && { howToRun: adviceOn(decisive) }),
      evidence,
    };
  });
}

type Excuse = Required<Pick<AuditProbe, 'detail' | 'howToRun'>>;

/** The ten probes of an audit that made no trial. */
export function skipAll(excuse: Excuse): AuditProbe[] {
  return PROBES.map((probe) => skipped(probe, excuse));
}

function skipped({ id, mode, checks }: Probe, excuse: Excuse): AuditProbe {
  return { id, mode, checks, status: 'skipped', ...excuse, evidence: [] };
}

function sightingOf(probe: Probe, trial: Trial, all: readonly Trial[]): Sighting | undefined {
  const verdict = probe.reads.includes(trial.kind) ? probe.judge(trial, all) : undefined;
  const { call } = trial;
  return verdict && call ? { ...verdict, tool: call.tool, arguments: call.arguments } : verdict;
}

function nothingToCall({ reads }: Probe, trials: readonly Trial[]): Excuse {
  const list = trials.find(({ kind }) => kind === 'list')?.reply;
  if (list && list.kind !== 'success') {
    return { detail: 'the tools could not be listed', howToRun: 'Run it again once tools/list answers.' };
  }
  if (reads.includes('missing_parameter') && trials.some(({ kind }) => kind === 'valid')) {
    return {
      detail: 'no tool that may be called has a required parameter',
      howToRun: 'Allow a tool that has a required parameter with --tool NAME.',
    };
  }
  return { detail: 'no tool may be called unasked', howToRun: 'Allow a tool with --tool NAME.' };
}

function adviceOn({ tool }: Sighting): string {
  return tool === undefined
    ? 'Run it again once the server answers this request.'
    : `Give arguments that return data with --args 'NAME={…}', or allow another tool with --tool NAME.`;
}
