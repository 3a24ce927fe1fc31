import { createInterface } from 'node:readline';
import type { Command } from 'commander';
import { InputError } from '../../common/errors.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { counted } from '../../common/text/wording.js';
import { pickEntries, readClientConfig } from '../../gate/clients/read-client-config.js';
import { readExactText, saveEdits, undoGuard, undoPathOf } from '../../gate/guard/guarded-file.js';
import { type GuardEdit, type GuardFile, isGuarded, planEdit } from '../../gate/guard/plan-guard.js';
import { describeLaunch } from '../../gate/launch/launch.js';
import { redactLaunch } from '../../gate/launch/redact-launch.js';
import { DEFAULT_LOCK_PATH } from '../../gate/lock/lock-file.js';
import { lockTarget, readOrEmpty } from '../../gate/lock/update-lock.js';
import { matchTarget } from '../../gate/match-servers.js';
import { whyNotStarted } from '../../gate/observe-launch.js';
import { summarizeLock } from '../../gate/output/summarize.js';
import { entryStanding } from '../../gate/policy/entry-standing.js';
import { findPolicyFile, readPolicy } from '../../gate/policy/read-policy.js';
import { type Context, EXIT } from '../context.js';
import { lookOptionsOf } from '../flags/gate-target.js';
import { examples, refuseOptions, repeated } from '../flags/parsers.js';
import { renderSummary } from '../terminal/gate-summary.js';

interface GuardFlags {
  readonly lock: string;
  readonly policy?: string;
  readonly only?: readonly string[];
  readonly runCommands?: boolean;
  readonly yes?: boolean;
  readonly undo?: boolean;
}

const MAX_LINE_LENGTH = 4000;
const EXAMPLES = examples(
  'assay guard ~/.cursor/mcp.json --run-commands   show the edit, and ask before making it',
  'assay guard .mcp.json --only wiki --yes',
  'assay guard .mcp.json --undo',
);

export function define(command: Command, context: Context): void {
  command
    .argument('<file>', "a client's config file")
    .option('--lock <file>', 'the lock file', DEFAULT_LOCK_PATH)
    .option('--policy <file>', "the proxy's policy file (default: the one beside the lock file)")
    .option('--only <name>', "take only this one of the file's servers (repeatable)", repeated)
    .option('--run-commands', 'start the commands that the file names, to lock them')
    .option('--yes', 'make the edit without asking')
    .option('--undo', 'put the guarded entries back as they were')
    .addHelpText(
      'after',
      `${EXAMPLES}\n\nExit codes: 0 done or only shown, 2 bad input, 3 a server was left unguarded.`,
    )
    .action(async (path: string, flags: GuardFlags) => {
      if (!flags.undo) return guard(path, flags, context);
      refuseOptions(command, 'cannot be used with --undo', (option) =>
        ['only', 'policy'].includes(option.name()),
      );
      const names = await undoGuard(path);
      context.print(visibleLine(`Restored ${counted(names.length, 'server')} in ${path}.`));
      context.print('The lock file still names the proxy; `assay lock` on this file brings it up to date.');
    });
}

async function guard(path: string, flags: GuardFlags, context: Context): Promise<void> {
  const { env } = context.io;
  const file = { path, text: await readExactText(path), lockPath: flags.lock, policyPath: flags.policy, env };
  const planned = await plan(file, flags, context);
  if (planned.length === 0) return context.print('There is no server to put behind the proxy.');
  for (const edit of planned) showEdit(edit, context);
  if (!flags.yes && !(await confirm(context)))
    return context.print('Nothing was contacted or changed. --yes makes this edit.');

  const options = { ...lookOptionsOf(flags, context), lockPath: flags.lock };
  const namesOf = (edits: readonly GuardEdit[]) => edits.map(({ entry }) => entry.name);
  const locked = await lockTarget({ file: path }, { ...options, only: namesOf(planned) });
  context.print(renderSummary(summarizeLock(locked), context.style));
  const unread = new Set(
    locked.servers.filter(({ status }) => status === 'unchecked').map(({ name }) => name),
  );
  const edits = planned.filter(({ lockedName }) => !unread.has(lockedName));
  for (const name of unread) leave(name, 'its tools could not be locked', context);
  if (edits.length === 0) return;
  await saveEdits(path, file.text, edits);
  // The lock also holds how each server is started. This reads behind the proxy, so it starts nothing new.
  const again = await lockTarget({ file: path }, { ...options, only: namesOf(edits) });
  if (again.servers.some(({ status, changes }) => status === 'unchecked' || changes.length > 0)) {
    context.warn('a server answered differently when it was locked again behind the proxy');
    context.print(renderSummary(summarizeLock(again), context.style));
    context.exitCode = EXIT.unobserved;
  }
  context.print(`\nGuarded ${counted(edits.length, 'server')}. Restart the client.`);
  context.print(
    `--undo needs ${visibleLine(undoPathOf(path))}. It holds the old entries, so do not commit it.`,
  );
}

async function plan(file: GuardFile, flags: GuardFlags, context: Context) {
  const { path, env, lockPath } = file;
  const policy = await readPolicy(flags.policy ?? findPolicyFile(lockPath));
  const entries = pickEntries(await readClientConfig(path, env), flags.only);
  const { matches } = await matchTarget(await readOrEmpty(lockPath), { file: path }, { env, lockPath });
  const planned = [];
  for (const entry of entries.filter((each) => !each.disabled && !isGuarded(each))) {
    const { name: lockedName } =
      matches.find(
        ({ declared }) => declared?.source.kind === 'config' && declared.source.entry === entry.name,
      ) ?? entry;
    try {
      const [breach] = (await entryStanding(policy, lockedName, entry, { env, now: new Date() })).findings;
      if (breach) throw new InputError(`${breach.message} Remove it, or add an exception.`);
      const edit = planEdit(file, entry, lockedName);
      if (whyNotStarted(edit.launch, { env, runCommands: flags.runCommands }))
        throw new InputError('its command is started, to lock it, only with --run-commands');
      planned.push({ ...edit, lockedName });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      leave(entry.name, error.message, context);
    }
  }
  return planned;
}

function leave(name: string, reason: string, context: Context): void {
  context.warn(`${visibleLine(name)} is left unguarded: ${visibleLine(reason, MAX_LINE_LENGTH)}`);
  context.exitCode = EXIT.unobserved;
}

/** Shows launches and not the file's text, which may hold secrets. */
function showEdit({ entry, launch, guarded }: GuardEdit, context: Context): void {
  const { colors } = context.style;
  const [before, after] = [launch, guarded].map((one) =>
    visibleLine(describeLaunch(redactLaunch(one)), MAX_LINE_LENGTH),
  );
  const lines = [
    `${colors.bold(visibleLine(entry.name))}, line ${entry.line}`,
    colors.red(`- ${before}`),
    colors.green(`+ ${after}`),
  ];
  const warn = (text: string) => lines.push(`${colors.yellow('warning:')} ${text}`);
  if (launch.kind === 'http' && launch.headers.authorization === undefined)
    warn(
      `the client's own sign-in does not reach through the proxy. If this server needs one, run: assay login ${before}`,
    );
  if (launch.kind === 'http' && Object.keys(launch.headers).length > 0)
    warn("its headers become arguments, which this machine's other users can see in the process list.");
  context.print(`${lines.join('\n  ')}\n`);
}

async function confirm(context: Context): Promise<boolean> {
  const { stdin, stderr } = context.io;
  if (!stdin.isTTY) return false;
  stderr.write('Lock these servers and make this edit? [y/N] ');
  const answers = createInterface({ input: stdin });
  const { value } = await answers[Symbol.asyncIterator]().next();
  answers.close();
  return /^y(?:es)?$/i.test(String(value).trim());
}
