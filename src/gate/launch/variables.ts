import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve, sep } from 'node:path';
import { InputError } from '../../common/errors.js';
import { REFERENCE, secretsInValueTemplate } from '../../common/secrets/index.js';
import { expandVariables } from '../../credentials/index.js';
import type { Environment } from '../../net/index.js';

export const MAX_SECRET_FILE_BYTES = 64 * 1024;

/** Expands the references that clients know, and remembers the secrets that it handed out. */
export class Variables {
  readonly secrets = new Set<string>();
  readonly #env: Environment;
  readonly #workspace: string;
  readonly #predefined: ReadonlyMap<string, string>;

  constructor(env: Environment, workspace: string) {
    this.#env = env;
    this.#workspace = workspace;
    this.#predefined = new Map([
      ['workspaceFolder', workspace],
      ['workspaceRoot', workspace],
      ['CLAUDE_PROJECT_DIR', workspace],
      ['workspaceFolderBasename', basename(workspace)],
      ['userHome', homeOf(env)],
      ['pathSeparator', sep],
      ['/', sep],
    ]);
  }

  /** `own` are a command's variables, which its arguments may name too. */
  expand(text: string, own: Environment = {}): string {
    return text.replace(REFERENCE, (reference, inner: string) => {
      const predefined = this.#predefined.get(inner);
      if (predefined !== undefined) return predefined;
      if (inner.startsWith('input:')) return this.#input(inner.slice('input:'.length));
      if (inner.startsWith('file:')) return this.#file(inner.slice('file:'.length));
      if (/^(?!env:)\w+:(?!-)/.test(inner))
        throw new InputError(`${reference} is a kind of reference that only its client can fill`);
      const value = expandVariables(reference, { ...this.#env, ...own });
      for (const secret of secretsInValueTemplate(inner.replace(/:-.*/s, ''), value))
        this.secrets.add(secret);
      return value;
    });
  }

  #file(written: string): string {
    const path = written.startsWith('~/')
      ? join(homeOf(this.#env), written.slice(2))
      : resolve(this.#workspace, written);
    const value = smallFileText(path)?.trim();
    if (value === undefined)
      throw new InputError(`it refers to ${written}, which is not a readable file of at most 64 KiB`);
    for (const secret of secretsInValueTemplate('token', value)) this.secrets.add(secret);
    return value;
  }

  #input(id: string): string {
    const name = `ASSAY_INPUT_${id.toUpperCase().replace(/\W/g, '_')}`;
    const value = this.#env[name];
    if (value === undefined) throw new InputError(`its client would ask for the input "${id}": set ${name}`);
    for (const secret of secretsInValueTemplate(id, value)) this.secrets.add(secret);
    return value;
  }
}

function smallFileText(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_SECRET_FILE_BYTES ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

export function homeOf(env: Environment): string {
  return env.HOME || env.USERPROFILE || homedir();
}
