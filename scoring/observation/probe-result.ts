import { z } from 'zod';

export const FAILURE_CAUSES = [
  // Nothing usable came back.
  'dns',
  'tls',
  'refused',
  'reset',
  'timeout',
  'server_error',
  'process_exited',
  // The server turned us away.
  'auth_required',
  'payment_required',
  'throttled',
  // It answered, but not with what was asked for.
  'not_mcp',
  'unsupported_version',
  'http_error',
  'rpc_error',
  'invalid_reply',
  // One of our caps or guards stopped it.
  'too_large',
  'too_deep',
  'too_many_pages',
  'too_many_items',
  'too_many_redirects',
  'private_address',
  'opted_out',
  // Ours alone: our network, proxy or resources, or a bug.
  'local_network',
  'internal',
] as const;
export type FailureCause = (typeof FAILURE_CAUSES)[number];

export const probeFailureSchema = z.object({
  state: z.literal('failed'),
  fault: z.enum(['theirs', 'ours']),
  cause: z.enum(FAILURE_CAUSES),
  /** One short line. It may quote the server. */
  detail: z.string(),
  httpStatus: z.number().optional(),
  rpcCode: z.number().optional(),
});

const probeMissingSchema = z.object({
  state: z.literal('missing'),
  /**
   * `not_applicable`: our method has nothing to read (HTTP on stdio). `not_claimed`: the server does not
   * claim what the probe reads. `not_attempted`: an earlier step failed, or the server turned us away.
   */
  reason: z.enum(['not_applicable', 'not_claimed', 'not_attempted']),
});

export function probeResultSchema<Value extends z.ZodType>(value: Value) {
  return z.discriminatedUnion('state', [
    z.object({ state: z.literal('ok'), value }),
    probeFailureSchema,
    probeMissingSchema,
  ]);
}

export type ProbeFailure = z.infer<typeof probeFailureSchema>;
export type ProbeMissing = z.infer<typeof probeMissingSchema>;
export type ProbeResult<Value> = { state: 'ok'; value: Value } | ProbeFailure | ProbeMissing;

export const NOT_APPLICABLE: ProbeMissing = { state: 'missing', reason: 'not_applicable' };
export const NOT_ATTEMPTED: ProbeMissing = { state: 'missing', reason: 'not_attempted' };
export const NOT_CLAIMED: ProbeMissing = { state: 'missing', reason: 'not_claimed' };

export function ok<Value>(value: Value): ProbeResult<Value> {
  return { state: 'ok', value };
}

/** Whether the failure says nothing about the server, so that the whole observation can't be used. */
export function voidsObservation(failure: ProbeFailure): boolean {
  return failure.fault === 'ours' || failure.cause === 'throttled';
}
