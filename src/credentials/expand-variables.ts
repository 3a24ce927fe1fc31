import { InputError } from '../common/errors.js';
import type { Environment } from '../net/index.js';

const REFERENCE = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`. A variable's own value is left as it is. */
export function expandVariables(text: string, env: Environment): string {
  return text.replace(REFERENCE, (_reference, name: string, fallback: string | undefined) => {
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    if (fallback !== undefined) return value || fallback;
    if (value === undefined) throw new InputError(`the environment variable ${name} is not set`);
    return value;
  });
}

/** The values of the variables that `expandVariables` would fill in, trimmed. Defaults are left out. */
export function variablesIn(text: string, env: Environment): string[] {
  return [...text.matchAll(REFERENCE)].flatMap(([, name = '', fallback]) => {
    const value = Object.hasOwn(env, name) ? env[name] : undefined;
    return value === undefined || (value === '' && fallback !== undefined) ? [] : [value.trim()];
  });
}
