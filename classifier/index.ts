import { isObject, nameOf } from './json.js';
import { riskOf } from './risk.js';
import { SchemaWalker } from './schema-walker.js';
import { nameWords } from './text/split-name.js';
import type { Capability, Classification, Effect, Evidence } from './types.js';

export { highestRisk, riskOf } from './risk.js';
export { splitName } from './text/split-name.js';
export * from './types.js';

const VERBS: readonly (readonly [Effect, RegExp])[] = [
  ['read', /^(get|list|search|read|find|fetch|query|browse|preview|check|show|describe|count|lookup|echo)$/i],
  ['destructive', /^(delete|remove|drop|purge|wipe|reset|revoke|kill|terminate|cancel|uninstall|burn)$/i],
  ['write', /^(create|update|add|set|send|write|edit|run|exec|execute|pay|buy|transfer|refund|save|post)$/i],
];

/** Labels one tool definition. */
export function classifyTool(tool: unknown): Classification {
  const name = nameOf(tool);
  const evidence: Evidence[] = [];
  let effect: Effect = 'unknown';
  for (const word of nameWords(name)) {
    effect = VERBS.find(([, verbs]) => verbs.test(word))?.[0] ?? 'unknown';
    if (effect === 'unknown') continue;
    evidence.push({ label: effect, rule: 'name_verb', pointer: '/name', text: word });
    break;
  }
  const capabilities: Capability[] = [];
  const parameters = new SchemaWalker(isObject(tool) ? tool.inputSchema : {}, '/inputSchema').parameters();
  const command = parameters.find((parameter) => /^(command|cmd|script|shell)$/.test(parameter.name));
  if (command) {
    capabilities.push('exec');
    evidence.push({ label: 'exec', rule: 'exec_shell', pointer: command.pointer, text: command.name });
    if (effect !== 'destructive') effect = 'write';
  }
  const payment = effect === 'write' ? /pay|buy|transfer|refund/i.exec(name) : null;
  if (payment) {
    capabilities.push('financial');
    evidence.push({ label: 'financial', rule: 'financial_verb', pointer: '/name', text: payment[0] });
  }
  const flags = payment ? ['financial_transaction', 'irreversible'] : [];
  const risk = riskOf({ effect, capabilities, poisoned: false });
  return { name, effect, capabilities, risk, poisoned: false, flags, evidence };
}

/** One piece of evidence in plain words. */
export function explainEvidence(evidence: Evidence): string {
  return `${evidence.label}: "${evidence.text}"`;
}
