import { TEXT_UNREAD } from '../../../classifier/size-limit.js';
import type { Classification } from '../../../classifier/types.js';
import { type Breach, unlessExcepted } from './forbidden-by.js';
import type { Policy } from './policy.js';
import { fitsWildcards } from './wildcards.js';

/** Whether `TOOL` or `SERVER/TOOL` names this tool. */
function namesTool(pattern: string, server: string, tool: string): boolean {
  return fitsWildcards(pattern, pattern.includes('/') ? `${server}/${tool}` : tool);
}

/** A tool's own name may hold a slash, so a rule that restricts is also tried on the name alone. */
export function restrictsTool(pattern: string, server: string, tool: string): boolean {
  return namesTool(pattern, server, tool) || fitsWildcards(pattern, tool);
}

/** Whether the policy can be applied only once a server's tools are known. */
export function hasToolRules({ forbiddenCapabilities, readOnly, allowTools, denyTools }: Policy): boolean {
  return Boolean(forbiddenCapabilities.length || readOnly || allowTools || denyTools?.length);
}

/** A pattern of the policy that cannot be applied to a server with no name, if there is one. */
export function patternNeedingServerName(policy: Policy): string | undefined {
  const { allowTools = [], denyTools = [] } = policy;
  return [...allowTools, ...denyTools, ...Object.keys({ ...policy.arguments, ...policy.paths })].find(
    (pattern) => pattern.includes('/') && !pattern.startsWith('*/'),
  );
}

/** How a tool breaks `denyTools`, `allowTools` and `readOnly`. */
export function toolBreaches(
  policy: Policy,
  server: string,
  { name, effect, flags }: Classification,
  now: Date | number,
): Breach[] {
  const breaches: Breach[] = [];
  const denial = policy.denyTools?.find((pattern) => restrictsTool(pattern, server, name));
  if (denial !== undefined) breaches.push({ key: 'denyTools', words: `denyTools has "${denial}"` });
  if (policy.allowTools && !policy.allowTools.some((pattern) => namesTool(pattern, server, name))) {
    breaches.push({ key: 'allowTools', words: 'it is not in allowTools' });
  }
  const knownEffect = flags.includes(TEXT_UNREAD) ? 'unknown' : effect;
  if (policy.readOnly && knownEffect !== 'read') {
    breaches.push({ key: 'readOnly', words: `readOnly is set, and its effect is ${knownEffect}` });
  }
  return unlessExcepted(breaches, policy, server, name, now);
}
