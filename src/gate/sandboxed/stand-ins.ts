// Turns an entry's arguments and variables into the inputs of a listing. Secrets, references and paths of this
// machine become blanks, which the package prober fills with made-up values. No variable of the user's is read.

import type { PackageInput } from '../../../scoring/observation/listing.js';
import {
  isSecretName,
  MIN_DISTINCTIVE_LENGTH,
  REDACTED,
  REFERENCE,
  redactTemplate,
  referencesOnly,
  secretsInArgumentTemplate,
  secretsInValueTemplate,
} from '../../common/secrets/index.js';
import { mapValues } from '../launch/launch.js';

/** Values that are no secret under any name, as in `--auth none`. */
const SETTING = /^(?:true|false|yes|no|on|off|none|oauth2?|enabled|disabled|[01])$/i;
/** Letters mixed with digits may be a key, whatever the variable is called. */
const MAY_BE_KEY = /(?=[a-z\d]{6})(?:[a-z]{1,5}\d|\d{1,5}[a-z])/i;
/** Public parts of keys, which servers check for. */
const KEY_PREFIX =
  /^(?:[sprx]k[-_](?:live_|test_|ant-|proj-)?|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|ntn_|sbp_|hf_|fc-|pat-)/;
const HOST_PATH =
  /^(?:(?:~|\.\.?|\$\{(?:workspace(?:Folder|Root)|CLAUDE_PROJECT_DIR|userHome|(?:env:)?(?:HOME|PWD|USERPROFILE))\})(?:[\\/]|$)|[A-Za-z]:[\\/]|\\\\)/;
const NAMES_URL_PATH = /(?:endpoint|route|prefix|(?:url|api|http|base)[-_]?path)$/i;
const FILE_NAME = /[^\\/.]\.\w{1,7}$/;
const DATABASE_FILE = /\.(?:db|sqlite3?|duckdb|log)$/i;
const BLANK = /\$\{([^{}]+)\}|\[redacted\]/g;

export interface EntryInputs {
  readonly args: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** For an image: where the entry mounts folders of this machine. All its other paths are the image's own. */
  readonly mounts?: readonly string[];
}

export function standInsFor({ args, env, mounts }: EntryInputs): Record<'args' | 'env', PackageInput[]> {
  const inArgs = args.map((argument, index) => secretsInArgument(argument, args[index - 1]));
  const inEnv = Object.entries(env).map(([name, value]) => secretsInVariable(name, value));
  // A secret that one place gives away by its name may be repeated in another.
  const known = [...inArgs, ...inEnv].flat().filter(({ length }) => length >= MIN_DISTINCTIVE_LENGTH);
  const inputOf = (name: string, value: string, secrets: readonly string[] = [], lead = '') => {
    if (SETTING.test(value)) return { ...blank(name), value: lead + value };
    if (isHostPath(name, value, mounts)) return withBlanks(name, lead, REDACTED, blank(pathKindOf(value)));
    const isAllSecret = isSecretName(name) && !value.startsWith('--');
    const redacted = isAllSecret ? referencesOnly(value) : redactTemplate(value, [...secrets, ...known]);
    return withBlanks(name, lead, redacted, { ...blank(name), ...formOf(value) });
  };
  return {
    args: args.map((argument, index) => {
      const [, lead = '', value = argument] = /^(--?[\w-]+=)(.+)$/s.exec(argument) ?? [];
      const flag = lead.slice(0, -1) || /^--?[\w-]+$/.exec(args[index - 1] ?? '')?.[0];
      return inputOf(flag ?? `argument ${index + 1}`, value, inArgs[index], lead);
    }),
    env: Object.entries(env).map(([name, value], index) => inputOf(name, value, inEnv[index])),
  };
}

/** The same names, with values that will be made up. */
export function withoutValues(values: Readonly<Record<string, string>>): Record<string, string> {
  return mapValues(values, () => REDACTED);
}

function secretsInArgument(argument: string, previous = ''): string[] {
  const [, name, value] = /^(?:-H|--header)$/.test(previous)
    ? (/^([\w-]+): *(.+)$/s.exec(argument) ?? [])
    : [];
  return [
    ...secretsInArgumentTemplate(argument, previous),
    ...(name && value ? secretsInVariable(name, value) : []),
  ];
}

function secretsInVariable(name: string, value: string): string[] {
  const isOneWord = /^[^\s/{$][^\s{]*$/.test(value) && !URL.canParse(value);
  return [
    ...secretsInValueTemplate(name, value),
    ...secretsInArgumentTemplate(value),
    ...(isOneWord && MAY_BE_KEY.test(value) ? [value] : []),
  ];
}

function isHostPath(name: string, value: string, mounts: EntryInputs['mounts']): boolean {
  if (HOST_PATH.test(value)) return true;
  if (mounts) return mounts.some((mount) => `${value}/`.startsWith(`${mount.replace(/\/$/, '')}/`));
  // `/mcp` is more likely a part of a URL.
  return value.startsWith('/') && !NAMES_URL_PATH.test(name) && !/^\/(?:mcp|sse)$/.test(value);
}

/** A name for which the prober makes up a path of the same kind. */
function pathKindOf(path: string): string {
  if (DATABASE_FILE.test(path)) return 'database file';
  return FILE_NAME.test(path) ? 'file' : 'folder';
}

function formOf(secret: string): Partial<PackageInput> {
  const prefix = KEY_PREFIX.exec(secret)?.[0];
  if (prefix) return { description: `It starts with ${prefix}` };
  return /^\d+$/.test(secret) ? { format: 'number' } : {};
}

function blank(name: string): PackageInput {
  return { name, isRequired: true, isSecret: false };
}

/**
 * `lead` is a flag joined to the value. `whole` says what to make up when nothing of `text` is left. A blank
 * inside a longer text is made up by the name of its reference, or else as a secret.
 */
function withBlanks(name: string, lead: string, text: string, whole: PackageInput): PackageInput {
  const withDefaults = text.replace(REFERENCE, (all, inner: string) => /:-(.+)/s.exec(inner)?.[1] ?? all);
  const isWhole = withDefaults.replace(BLANK, '') === '';
  const variables: PackageInput[] = [];
  const value =
    lead +
    withDefaults.replace(BLANK, (_, reference: string | undefined) => {
      // A positional argument has no name of its own to go by.
      const goesByOwnName = isWhole && !(reference && name.startsWith('argument '));
      const input = goesByOwnName ? whole : blank(reference?.replace(/^\w+:(?!-)|:-$/g, '') ?? 'secret');
      const key = input.name.replace(/[^\w.-]/g, '_');
      variables.push({ ...input, name: key });
      return `{${key}}`;
    });
  return { ...blank(name), isRequired: value !== '', value, variables };
}
