import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../../common/errors.js';
import { checkFile, refuseMistakes } from '../../common/files/file-mistakes.js';
import { parseFile } from '../../common/files/parse-file.js';
import { readText } from '../../common/files/read-text.js';
import { MEBIBYTE } from '../../common/units.js';
import { limitMistakes } from './limit-mistakes.js';
import { EMPTY_POLICY, type Policy, policySchema } from './policy.js';

const POLICY_NAMES = ['assay.policy.json', 'assay.policy.yaml', 'assay.policy.yml'];
export const MAX_POLICY_BYTES = MEBIBYTE;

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
  const file = parseFile(text, path);
  const policy = checkFile(policySchema, file);
  refuseMistakes(file, limitMistakes(policy));
  return policy;
}
