import { visit } from 'jsonc-parser';
import { type ValueLocation, visitStrings } from '../../../classifier/visit-strings.js';
import { isObject, type JsonObject } from '../../../json/values.js';
import { redactCredentials } from '../../common/secrets/in-text.js';
import { exceptionsFor, hasExpired, type Policy } from '../../gate/index.js';
import { keepSource } from '../../mcp/index.js';
import { explicitError } from '../messages/answer.js';
import { paramsOf } from '../messages/fields.js';
import { wireText } from '../messages/wire-text.js';
import type { ProxyRules } from '../settings.js';
import { ordersInTexts, TOO_LONG } from './result-orders.js';
import type { Ruling } from './verdict.js';

const SCREENED_METHODS = new Set<unknown>(['tools/call', 'resources/read', 'tasks/get', 'tasks/result']);
/** Values that the client must send back unchanged. */
const ECHOED_KEYS = new Set<unknown>(['requestState', 'taskId']);

/** The policy's `results` for one request: nothing while an exception covers its server or tool. */
export function resultPolicyFor(
  request: JsonObject,
  { policy, serverName }: ProxyRules,
): NonNullable<Policy['results']> {
  if (!policy.results) return {};
  const tool = request.method === 'tools/call' ? String(paramsOf(request).name) : undefined;
  const exceptions = exceptionsFor(policy, serverName, 'results', tool);
  return exceptions.some((exception) => !hasExpired(exception, Date.now())) ? {} : policy.results;
}

/** Looks for credentials and orders in an answer. What it logs and tells the agent names rules, never the text. */
export function screenResult(request: JsonObject, ruling: Ruling, rules: ProxyRules): Ruling {
  const { answer } = ruling;
  const { reply } = answer;
  if (!reply || !SCREENED_METHODS.has(request.method)) return ruling;
  const { secrets = 'allow', orders = 'allow' } = resultPolicyFor(request, rules);
  if (secrets === 'allow' && orders === 'allow') return ruling;

  const texts: string[] = [];
  const secretRules = new Set<string>();
  const redactions = new Map<string, string>();
  visitStrings([reply.result, reply.error], (text, place) => {
    if (isOpaque(place)) return;
    if (orders !== 'allow') texts.push(text);
    if (secrets === 'allow') return;
    const redacted = redactCredentials(text, text === place.value ? place.key : '');
    for (const rule of redacted.rules) secretRules.add(rule);
    if (redacted.rules.length > 0) redactions.set(text, redacted.text);
  });
  const orderRules = ordersInTexts(texts);
  if (secretRules.size + orderRules.length === 0) return ruling;

  const warnings = [
    ...(ruling.warnings ?? []),
    ...[...secretRules].sort().map((rule) => `secret:${rule}`),
    ...orderRules.map((rule) => `order:${rule}`),
  ];
  const withheld = (reason: string, why: string): Ruling => {
    const words = `the server answered, but the policy withholds the answer because ${why}. Whatever the request did has been done.`;
    const error = { ...explicitError(request, words), headers: answer.headers };
    return { decision: 'block', reason, warnings, answer: error };
  };
  if (orders === 'block' && orderRules.includes(TOO_LONG))
    return withheld('result_unread', 'it is too long to check for orders');
  if (orders === 'block' && orderRules.length > 0)
    return withheld('result_order', `it reads as an order to the model (${orderRules.join(', ')})`);
  if (secrets === 'block' && secretRules.size > 0)
    return withheld('result_secret', `it seems to hold a credential (${[...secretRules].join(', ')})`);
  if (secrets !== 'redact' || secretRules.size === 0) return { ...ruling, warnings };
  return {
    ...ruling,
    ...(ruling.decision !== 'block' && { decision: 'rewrite', reason: 'result_secret' }),
    warnings,
    answer: { ...answer, reply: withStrings(reply, redactions) },
  };
}

/** Base64 media and protocol state, which a model does not read as text and which an edit would corrupt. */
function isOpaque({ key, parent }: ValueLocation): boolean {
  const path = (place = parent): string => (place?.parent ? `${path(place.parent)}/${place.key}` : '');
  if (ECHOED_KEYS.has(key)) return /^\/0(?:\/task)?$/.test(path());
  if (key === 'blob') return /^\/0\/(?:contents\/\d+|content\/\d+\/resource)$/.test(path());
  if (key !== 'data' || !isObject(parent?.value)) return false;
  const { type } = parent.value;
  return (type === 'image' || type === 'audio') && /^\/0\/content\/\d+$/.test(path());
}

/** A copy with some strings replaced. The rest stays as it was written, so large integers keep their digits. */
function withStrings(reply: JsonObject, replacements: ReadonlyMap<unknown, string>): JsonObject {
  const before = wireText(reply);
  let text = '';
  let copied = 0;
  const replace = (value: unknown, offset: number, length: number) => {
    const replacement = replacements.get(value);
    if (replacement === undefined) return;
    text += before.slice(copied, offset) + JSON.stringify(replacement);
    copied = offset + length;
  };
  visit(before, { onLiteralValue: replace, onObjectProperty: replace });
  text += before.slice(copied);
  const edited: JsonObject = JSON.parse(text);
  keepSource(edited, text);
  return edited;
}
