import { isObject, type JsonObject, nameOf } from '../../../json/values.js';
import { RPC_CODES } from '../../mcp/index.js';
import { inLiveOrder, type LockedView } from '../guard/locked-view.js';
import { profilesByName } from '../guard/tool-profile.js';
import type { Ruling } from '../guard/verdict.js';
import { explicitError, relayed, rpcError } from '../messages/answer.js';
import { isModern, paramsOf } from '../messages/fields.js';
import { withValue } from '../messages/wire-text.js';
import type { ListReading } from './list-reader.js';
import type { PendingRequest } from './pending-request.js';
import { passedRefusal, plainRuling } from './relay.js';
import type { SessionParts } from './session-parts.js';

/** Answers `tools/list` with the locked tools, once the live list has been read and compared. */
export async function serveTools(request: PendingRequest, parts: SessionParts): Promise<Ruling> {
  const { view, rules, watch } = parts;
  if (!view) return serveLiveTools(request, parts);
  return serveLockedList('tools', request, parts, (reading) => {
    if (!request.isCancelled) watch.listed(reading);
    const comparison = reading.list.state === 'ok' ? view.compare(reading.list.value.items) : undefined;
    const reasons = [...view.tools].map(
      ([name, locked]) => locked.hiddenUnder(rules) ?? comparison?.live.get(name)?.hiddenUnder(rules),
    );
    const allowed = [...view.tools].filter(
      ([name], index) => !reasons[index] && !comparison?.notOffered.has(name),
    );
    const drifted = comparison !== undefined && comparison.mismatches.size > 0;
    const hidden = reasons.find(Boolean);
    return {
      shown: allowed.flatMap(([, { definitions }]) => definitions),
      reason: drifted ? 'catalog_drift' : hidden,
    };
  });
}

export async function servePrompts(request: PendingRequest, parts: SessionParts): Promise<Ruling> {
  const { view, relay, log } = parts;
  const shown = view?.prompts;
  if (!view || !shown) return plainRuling(request.message, await relay.pass(request));
  return serveLockedList('prompts', request, parts, ({ list }) => {
    const drifts = list.state === 'ok' ? view.promptDrift(list.value.items) : [];
    for (const drift of drifts) log.drifted(drift, false);
    return { shown, reason: drifts.length > 0 ? 'catalog_drift' : undefined };
  });
}

/** Answers `initialize` or `server/discover` with the locked instructions. */
export async function serveHandshake(request: PendingRequest, parts: SessionParts): Promise<Ruling> {
  const ruling = plainRuling(request.message, await parts.relay.pass(request));
  return parts.view ? withLockedInstructions(ruling, parts.view, parts) : ruling;
}

function withLockedInstructions(ruling: Ruling, view: LockedView, { log }: SessionParts): Ruling {
  const { reply } = ruling.answer;
  if (!reply || !isObject(reply.result) || (reply.result.instructions ?? '') === (view.instructions ?? ''))
    return ruling;
  const drift = view.instructionDrift(reply.result);
  if (drift) log.drifted(drift, false);
  const answer = { ...ruling.answer, reply: withValue(reply, ['result', 'instructions'], view.instructions) };
  return { decision: 'rewrite', reason: drift ? 'catalog_drift' : 'locked_instructions', answer };
}

/** The locked list goes out as one page, so no cursor is ever ours. `reason` says why it is not the live one. */
async function serveLockedList(
  kind: 'tools' | 'prompts',
  request: PendingRequest,
  { reader }: SessionParts,
  judge: (reading: ListReading) => { shown: readonly unknown[]; reason: string | undefined },
): Promise<Ruling> {
  const { message, caller } = request;
  if (paramsOf(message).cursor != null) {
    const answer = rpcError(
      message.id,
      RPC_CODES.invalidParams,
      'this list has one page, and takes no cursor',
    );
    return { decision: 'block', reason: 'invalid_cursor', answer };
  }
  const reading = await reader.read(kind, { message, headers: caller.headers }, request);
  const { shown, reason } = judge(reading);
  const { list, last } = reading;
  if (last && 'ruling' in last) return last.ruling;
  const live = last && relayed(message, last.exchange);
  if (list.state === 'failed') {
    const answer = explicitError(message, `the server’s list could not be read: ${list.detail}`);
    return (live && passedRefusal(live)) ?? { decision: 'block', reason: list.cause, answer };
  }
  const page: JsonObject = isObject(live?.reply?.result) ? live.reply.result : {};
  const result = {
    ...(isModern(message) && cachingOf(page)),
    _meta: page._meta,
    [kind]: inLiveOrder(shown, list.value.items),
  };
  const answer = { status: 200, headers: live?.headers, reply: { jsonrpc: '2.0', id: message.id, result } };
  return { decision: reason ? 'rewrite' : 'allow', reason: reason ?? 'ok', answer };
}

function cachingOf({ ttlMs, cacheScope }: JsonObject) {
  return {
    resultType: 'complete',
    ttlMs: typeof ttlMs === 'number' ? ttlMs : 0,
    cacheScope: cacheScope === 'public' ? 'public' : 'private',
  };
}

/** Without a lock file each page passes as it is, less the tools that the policy forbids. */
async function serveLiveTools(
  request: PendingRequest,
  { relay, watch, rules }: SessionParts,
): Promise<Ruling> {
  const ruling = plainRuling(request.message, await relay.pass(request));
  const { reply } = ruling.answer;
  const tools: unknown = isObject(reply?.result) ? reply.result.tools : undefined;
  if (!reply || !Array.isArray(tools)) return ruling;
  const profiles = profilesByName(tools, rules.overrides);
  watch.pageShown(profiles);
  const reasons = tools.map((tool) => profiles.get(nameOf(tool))?.hiddenUnder(rules));
  const reason = reasons.find(Boolean);
  if (!reason) return ruling;
  const allowed = tools.filter((_, index) => !reasons[index]);
  const answer = { ...ruling.answer, reply: withValue(reply, ['result', 'tools'], allowed) };
  return { decision: 'rewrite', reason, answer };
}
