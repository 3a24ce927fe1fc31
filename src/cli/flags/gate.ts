// `check` loads this for every run, so it declares flags and imports nothing of the gate.
import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import type { PackageFlags } from './packages.js';
import { repeated } from './parsers.js';
import { addTargetOptions, type TargetOptions } from './target.js';

const FORMATS = ['terminal', 'json', 'sarif', 'markdown'] as const;

export interface OutputFlags {
  readonly json?: boolean;
  readonly format?: (typeof FORMATS)[number];
  readonly sarif?: string;
  readonly markdown?: string;
}

/** What `check`, `lock` and `verify` share. */
export interface GateFlags extends TargetOptions, OutputFlags, PackageFlags {
  readonly sandbox?: boolean;
  readonly runCommands?: boolean;
  readonly only?: readonly string[];
  readonly wrap?: string;
}

export function addGateOptions(command: Command): Command {
  return addTargetOptions(command)
    .option('--allow-private', "follow a server to private addresses outside its URL's origin")
    .option('--run-commands', 'start the commands that a file names')
    .option('--sandbox', "start a file's npx, uvx and docker packages in a sandbox, and nothing else")
    .option('--only <name>', "take only this one of a file's servers (repeatable)", repeated)
    .option(
      '--wrap <command>',
      'start each command behind this one, such as "docker run -i --rm {env} IMAGE"',
    )
    .option('--json', 'print the result as JSON')
    .addOption(new Option('--format <format>', 'what to print').choices(FORMATS).conflicts('json'))
    .option('--sarif <file>', 'also write SARIF 2.1.0 to a file')
    .option('--markdown <file>', 'also write a Markdown summary to a file');
}

export function formatOf({ json, format = 'terminal' }: OutputFlags): (typeof FORMATS)[number] {
  return json ? 'json' : format;
}

/** Whether an operand is meant as a file. Anything else is taken for a URL, and refused as a bad one. */
export function namesFile(operand: string): boolean {
  if (operand.includes('://')) return false;
  return operand === '-' || existsSync(operand) || /^[^?@]*\.(?:json[cl]?|toml)$|^[.~/]/i.test(operand);
}
