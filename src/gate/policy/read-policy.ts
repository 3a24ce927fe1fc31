import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError, messageOf } from '../../common/errors.js';
import { lineFinder } from '../../common/files/line-finder.js';
import { parseJson } from '../../common/files/parse-json.js';
import { readText } from '../../common/files/read-text.js';
import { EMPTY_POLICY, type Policy, policySchema } from './policy.js';

const POLICY_NAMES = ['assay.policy.json', 'assay.policy.yaml', 'assay.policy.yml'];
const MAX_POLICY_BYTES = 1024 * 1024;

interface Parsed {
  readonly value: unknown;
  readonly lineOf: (path: readonly (string | number)[]) => number;
}

/** The policy file beside a lock file, if there is one. */
export function findPolicyFile(lockPath: string): string | undefined {
  const found = POLICY_NAMES.map((name) => join(dirname(lockPath), name)).filter(existsSync);
  if (found.length > 1) throw new InputError(`both ${found.join(' and ')} exist; keep one, or use --policy`);
  return found[0];
}

/** Reads a policy in JSON or YAML. With no path, the policy asks for nothing. */
export async function readPolicy(path: string | undefined): Promise<Policy> {
  if (path === undefined) return EMPTY_POLICY;
  const text = await readText(path, { maxBytes: MAX_POLICY_BYTES });
  const { value, lineOf } = /\.jsonc?$/i.test(path)
    ? { value: parseJson(text, path), lineOf: lineFinder(text) }
    : await parseYaml(text, path);
  const result = policySchema.safeParse(value);
  if (result.success) return result.data;

  // A misspelt key also shows as a missing one, and the spelling is the better thing to hear of.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const unknownKeys = issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const place = [...(issue?.path ?? []), ...unknownKeys].filter((step) => typeof step !== 'symbol');
  const problem = unknownKeys.length > 0 ? 'unknown key' : issue?.message;
  throw new InputError(`${path}, line ${lineOf(place)}: ${place.join('.') || 'the policy'}: ${problem}`);
}

async function parseYaml(text: string, path: string): Promise<Parsed> {
  const { isNode, LineCounter, parseDocument } = await import('yaml');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const lineAt = (offset: number) => lineCounter.linePos(offset).line;
  const [error] = document.errors;
  if (error) throw new InputError(`${path}, line ${lineAt(error.pos[0])}: not valid YAML (${error.message})`);
  if (document.contents === null) throw new InputError(`${path} is empty`);

  const lineOf: Parsed['lineOf'] = (place) => {
    const node = document.getIn(place, true);
    if (isNode(node) && node.range) return lineAt(node.range[0]);
    return place.length > 0 ? lineOf(place.slice(0, -1)) : 1;
  };
  try {
    return { value: document.toJS(), lineOf };
  } catch (cause) {
    throw new InputError(`${path}: not valid YAML (${messageOf(cause)})`, { cause });
  }
}
