import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import { InputError } from '../../common/errors.js';
import { REFERENCE, secretsInValueTemplate } from '../../common/secrets/index.js';
import { expandVariables } from '../../credentials/index.js';
import type { Environment } from '../../net/index.js';

/** Expands the references that clients know, and remembers the secrets that it handed out. */
export class Variables {
  readonly secrets = new Set<string>();
  readonly #env: Environment;
  readonly #predefined: ReadonlyMap<string, string>;

  constructor(env: Environment, workspace: string) {
    this.#env = env;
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
      if (/^(?!env:)\w+:(?!-)/.test(inner))
        throw new InputError(`${reference} is a kind of reference that only its client can fill`);
      const value = expandVariables(reference, { ...this.#env, ...own });
      for (const secret of secretsInValueTemplate(inner.replace(/:-.*/s, ''), value))
        this.secrets.add(secret);
      return value;
    });
  }

  #input(id: string): string {
    const name = `ASSAY_INPUT_${id.toUpperCase().replace(/\W/g, '_')}`;
    const value = this.#env[name];
    if (value === undefined) throw new InputError(`its client would ask for the input "${id}": set ${name}`);
    for (const secret of secretsInValueTemplate(id, value)) this.secrets.add(secret);
    return value;
  }
}

export function homeOf(env: Environment): string {
  return env.HOME || env.USERPROFILE || homedir();
}
