import { type AuditCheck, CHECKS } from './checks.js';
import type { RequestRecord } from './gather.js';
import type { AuditEvidence, AuditProbe } from './types.js';

/** One failure outweighs any passes, and one pass any number of errors on made-up arguments. */
const BY_WEIGHT = ['failed', 'passed', 'inconclusive'] as const;

export function judgeRequests(records: readonly RequestRecord[]): AuditProbe[] {
  return CHECKS.map((probe) => {
    const { id, mode, checks } = probe;
    const evidence = records.flatMap((record) => evidenceOf(probe, record, records) ?? []);
    const [decisive] = BY_WEIGHT.flatMap((status) => evidence.filter((each) => each.status === status));
    if (!decisive) return skipped(probe, nothingToCall(probe, records));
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

type SkipReason = Required<Pick<AuditProbe, 'detail' | 'howToRun'>>;

/** The ten probes of an audit that sent no request. */
export function skipAll(reason: SkipReason): AuditProbe[] {
  return CHECKS.map((probe) => skipped(probe, reason));
}

function skipped({ id, mode, checks }: AuditCheck, reason: SkipReason): AuditProbe {
  return { id, mode, checks, status: 'skipped', ...reason, evidence: [] };
}

function evidenceOf(
  probe: AuditCheck,
  record: RequestRecord,
  all: readonly RequestRecord[],
): AuditEvidence | undefined {
  const verdict = probe.reads.includes(record.kind) ? probe.judge(record, all) : undefined;
  const { call } = record;
  return verdict && call ? { ...verdict, tool: call.tool, arguments: call.arguments } : verdict;
}

function nothingToCall({ reads }: AuditCheck, records: readonly RequestRecord[]): SkipReason {
  const list = records.find(({ kind }) => kind === 'list')?.reply;
  if (list && list.kind !== 'success') {
    return { detail: 'the tools could not be listed', howToRun: 'Run it again once tools/list answers.' };
  }
  if (reads.includes('missing_parameter') && records.some(({ kind }) => kind === 'valid')) {
    return {
      detail: 'no tool that may be called has a required parameter',
      howToRun: 'Allow a tool that has a required parameter with --tool NAME.',
    };
  }
  return { detail: 'no tool may be called unasked', howToRun: 'Allow a tool with --tool NAME.' };
}

function adviceOn({ tool }: AuditEvidence): string {
  return tool === undefined
    ? 'Run it again once the server answers this request.'
    : `Give arguments that return data with --args 'NAME={…}', or allow another tool with --tool NAME.`;
}
