import type { Command } from 'commander';
import { InputError } from '../../common/errors.js';
import { DEFAULT_LOCK_PATH } from '../../gate/lock/lock-file.js';
import { acceptChanges, type LockResult, lockTarget, removeFromLock } from '../../gate/lock/update-lock.js';
import type { GateTarget } from '../../gate/match-servers.js';
import { summarizeLock } from '../../gate/output/summarize.js';
import { type Context, EXIT } from '../context.js';
import { addGateOptions, type GateFlags } from '../flags/gate.js';
import { gateTargetOf, lookOptionsOf } from '../flags/gate-target.js';
import { addPackageOptions } from '../flags/packages.js';
import { examples, repeated } from '../flags/parsers.js';
import { deliver } from '../output/gate-result.js';

interface LockFlags extends GateFlags {
  readonly lock: string;
  readonly name?: string;
  readonly accept?: readonly string[];
  readonly remove?: readonly string[];
}

const EXAMPLES = examples(
  'assay lock https://mcp.example.com/mcp --name wiki',
  `assay lock https://crm.example.com/mcp --header 'Authorization: Bearer \${CRM_TOKEN}'`,
  "assay lock .mcp.json --run-commands         every server of a client's file",
  'assay lock .mcp.json --sandbox              the same, with its packages in a sandbox',
  'assay lock npm:@example/notes@1.4.2         a package, with its hash',
  'assay lock --name notes -- npx -y @example/notes@1.4.2',
  'assay lock --accept wiki/search             accept one reviewed change',
  'assay lock --accept wiki/prompt:summary     likewise wiki/instructions and notes/package',
  'assay lock --accept wiki                    accept every change to one server',
);

export function define(command: Command, context: Context): void {
  command
    .usage(
      '[options] <url|file|package>\n       assay lock [options] -- <command...>\n       assay lock --accept <server[/tool]>',
    )
    .argument(
      '[target...]',
      "a URL, a client's config file, a saved tool list, a package such as npm:NAME, or a command after --",
    )
    .option('--lock <file>', 'the lock file', DEFAULT_LOCK_PATH)
    .option('--name <name>', "the server's name in the lock (default: its URL, command or path)")
    .option('--accept <server[/tool]>', 'accept the changes to this alone (repeatable)', repeated)
    .option(
      '--remove <server|file>',
      'take a server or a config file out of the lock (repeatable)',
      repeated,
    );
  addPackageOptions(addGateOptions(command))
    .addHelpText('after', `${EXAMPLES}\n\nExit codes: 0 locked, 2 bad input, 3 a server could not be read.`)
    .action(async () => {
      const flags = command.opts<LockFlags>();
      const target = gateTargetOf(command, flags.lock, context.io.env);
      const result = await update(target, flags, context);
      const inputs = target && 'file' in target ? [flags.lock, target.file] : [flags.lock];
      await deliver(result, summarizeLock(result), flags, inputs, context);
      if (result.servers.some(({ status }) => status === 'unchecked')) context.exitCode = EXIT.unobserved;
    });
}

function update(target: GateTarget | undefined, flags: LockFlags, context: Context): Promise<LockResult> {
  const { lock: lockPath, name, only, accept, remove } = flags;
  if (name?.trim() === '') throw new InputError('--name is empty');
  if (!target && (name ?? only) !== undefined)
    throw new InputError(`--${only ? 'only' : 'name'} needs a target`);
  if (remove && (target ?? accept)) throw new InputError('--remove takes no target and no --accept');
  if (remove) return removeFromLock(remove, lockPath);
  const options = { ...lookOptionsOf(flags, context), lockPath, name, only };
  if (accept) return acceptChanges(accept, target, options);
  if (target) return lockTarget(target, options);
  throw new InputError(
    "nothing to lock: give a URL, a client's config file, a tool list, a package, a command after --, or --accept",
  );
}
