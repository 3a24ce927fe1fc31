import { demandsCredentials, RPC_CODES } from '../../mcp/index.js';
import type { TierCheck } from '../report.js';

export type RefusedBy = NonNullable<TierCheck['by']>;

/** An error, wherever in a reply it stood. */
export interface ReportedError {
  readonly message: string;
  readonly httpStatus?: number;
  readonly rpcCode?: number;
  readonly channel: 'http_status' | 'rpc_error' | 'error_text';
}

const MAX_READ_LENGTH = 1000;
const REFUSING_CODES: ReadonlySet<number | undefined> = new Set([401, 402, 403]);
const DENIAL = new RegExp(
  [
    '\\b(?:forbidden|unauthori[sz]ed|unauthenticated)\\b',
    '\\b(?:access|permission|authori[sz]ation) (?:is |was )?(?:denied|refused)\\b',
    '\\bnot (?:authori[sz]ed|authenticated|permitted to|allowed to)\\b',
    '\\b(?:insufficient|missing|lacks?|lacking|no|not have)(?: \\w+){0,2} (?:permissions?|privileges?|scopes?|rights|access)\\b',
    '\\b(?:requires?|needs?)(?: [\\w:]+){0,3} (?:role|tier|scope|permissions?|privileges?|access|admin)\\b',
    '\\b(?:admin(?:istrator)?|role|tier|scope|permission)s?(?: \\w+){0,2} (?:required|only)\\b',
    '\\bwrong (?:tier|role|scope)\\b',
  ].join('|'),
  'i',
);
const ARGUMENT = '(?:arguments?|args|param(?:eter)?s?|fields?|propert(?:y|ies)|input)';
const ABOUT_ARGUMENTS = new RegExp(
  [
    `\\b(?:invalid|missing|required|unknown|unexpected|bad)(?: required)? ${ARGUMENT}\\b`,
    `\\b${ARGUMENT}\\b.{0,60}\\b(?:required|missing|invalid|must be)\\b`,
    '\\bvalidation (?:error|failed)\\b',
  ].join('|'),
  'i',
);
const NOT_FOUND = new RegExp(
  [
    '\\bnot ?found\\b|\\bno such\\b|\\benoent\\b',
    "\\b(?:does not|doesn['’]t|no longer) exists?\\b",
    "\\b(?:could not|couldn['’]t|cannot|can['’]t) (?:be )?(?:find|found)\\b",
    '\\b(?:was|is|been|already) (?:deleted|removed|gone)\\b',
    '\\bno \\w+ (?:with|has|named|found)\\b|\\bunknown (?:\\w+ )?id\\b',
    '\\b(?:http|status|code|error)\\W{1,3}404\\b',
  ].join('|'),
  'i',
);
/** What is missing is a part of the server, and not the item. */
const ABOUT_THE_SERVER =
  /\b(?:column|relation|module|getaddrinfo|enotfound)\b|\bno such (?:table|host)\b|\b(?:host|command|driver|route) not found\b/i;
const ABOUT_THE_TOOL = /\b(?:unknown|no such) (?:tool|method)\b|\b(?:tool|method)\b[^.:]{0,80}not found\b/i;

/** How an error refuses the caller, if it does. One about arguments never does, even a missing `token`. */
export function refusalIn(error: ReportedError, ownWords: readonly string[]): RefusedBy | undefined {
  const { message, httpStatus, rpcCode, channel } = error;
  if (REFUSING_CODES.has(httpStatus)) return 'http_status';
  if (REFUSING_CODES.has(rpcCode)) return 'rpc_error';
  const by = channel === 'http_status' ? 'error_text' : channel;
  if (saysAny(message, ownWords)) return by;
  const words = wordsOf(message);
  if ((httpStatus ?? 0) >= 500 || ABOUT_ARGUMENTS.test(words)) return undefined;
  if (DENIAL.test(words)) return by;
  return rpcCode !== RPC_CODES.invalidParams && demandsCredentials(words) ? by : undefined;
}

/** Whether it says that the thing asked for is not there, as against the tool itself. */
export function saysNotFound({ message, httpStatus, rpcCode, channel }: ReportedError): boolean {
  const words = wordsOf(message);
  // A bare 404 is as likely a lost session.
  if (
    channel === 'http_status' ||
    (httpStatus ?? 0) >= 500 ||
    (/\bsession\b/i.test(words) && httpStatus === 404)
  )
    return false;
  if (rpcCode === RPC_CODES.methodNotFound || ABOUT_THE_TOOL.test(words)) return false;
  return rpcCode === 404 || (NOT_FOUND.test(words) && !ABOUT_THE_SERVER.test(words));
}

export function saysAny(message: string, parts: readonly string[]): boolean {
  return parts.some((part) => message.toLowerCase().includes(part.toLowerCase()));
}

function wordsOf(message: string): string {
  return message.slice(0, MAX_READ_LENGTH).replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ');
}
