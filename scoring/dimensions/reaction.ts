import type { ProbeValue } from '../observation/probes.js';

type Reaction = ProbeValue<'unknownTool'>;

/** The server's own message is left out: it may differ from night to night. */
export function evidenceOf({ kind, httpStatus, rpcCode }: Reaction) {
  return {
    kind,
    ...(httpStatus === undefined ? {} : { httpStatus }),
    ...(rpcCode === undefined ? {} : { rpcCode }),
  };
}

export function isClientError({ httpStatus = 0 }: Reaction): boolean {
  return httpStatus >= 400 && httpStatus < 500;
}

export function isServerError({ httpStatus = 0 }: Reaction): boolean {
  return httpStatus >= 500;
}

/** Whether the request was turned down, by status or by error, and the server did not fail on it. */
export function isRefusal(reaction: Reaction): boolean {
  if (reaction.kind === 'rpc_error') return !isServerError(reaction);
  return reaction.kind !== 'result' && isClientError(reaction);
}
