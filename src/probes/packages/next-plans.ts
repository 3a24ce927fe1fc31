import type { Addition } from '../../../scoring/observation/package.js';
import { type Complaint, objectionTo } from './complaint.js';
import { dummiesFor } from './dummy-values.js';
import { isSettable, type PackageLaunch, type Plan, type Startable, withDashes } from './launch.js';

const SERVER_BIN_NAMES = [/mcp.*(server|stdio)|(server|stdio).*mcp/i, /mcp/i, /server|stdio/i];
const MAX_ALTERNATIVES = 2;

export interface FailedTry {
  readonly plan: Plan;
  readonly launch: PackageLaunch;
  readonly complaint: Complaint;
}

/** What to try after a failure, likeliest first. */
export function nextPlans(startable: Startable, failed: FailedTry): Plan[] {
  const { plan, launch, complaint } = failed;
  const adding = (additions: readonly Addition[]): Plan[] =>
    additions.length > 0 ? [{ ...plan, additions: [...plan.additions, ...additions] }] : [];
  const scripts = adding(scriptAdditions(startable, failed));
  // A way around our own dummy value or sandbox is not something that the listing left out.
  if (complaint.lacksNetwork || complaint.lacksDisk) return complaint.lacksBuild ? scripts : [];
  if (launch.dummies.some((dummy) => objectionTo(dummy, complaint)))
    return [...withOtherDummies(failed), ...scripts];

  const subcommands = complaint.subcommands.filter((name) => !launch.args.includes(name));
  const { stdioFlag } = complaint;
  const wantsStdio = stdioFlag && !launch.url && !launch.args.includes(stdioFlag.name);
  return [
    ...adding(variableAdditions(complaint.variables, failed)),
    ...(complaint.lacksBuild ? scripts : []),
    ...adding(dashedArguments(startable, launch)),
    ...otherBins(startable, failed).map((name): Plan => ({ ...plan, additions: [{ kind: 'bin', name }] })),
    ...subcommands.slice(0, MAX_ALTERNATIVES).flatMap((name) => adding([{ kind: 'subcommand', name }])),
    ...adding(argumentAdditions(failed)),
    ...adding(wantsStdio ? [{ kind: 'argument', ...stdioFlag }] : []),
    ...(complaint.url && mayListenAnywhere(startable) ? [{ ...plan, url: complaint.url }] : []),
    ...withOtherDummies(failed),
    ...adding(variableAdditions(complaint.otherVariables, failed)),
    ...scripts,
  ];
}

/** One for each package with install scripts, or only for those that the error mentions. */
export function scriptAdditions({ installed }: Startable, { plan, complaint }: FailedTry): Addition[] {
  if (!installed.runInstallScripts || plan.additions.some(({ kind }) => kind === 'install_script')) return [];
  const names = [...new Set(installed.facts.installScripts.map(({ name }) => name))];
  const mentioned = names.filter((name) => complaint.lines.some((line) => line.includes(name)));
  return (mentioned.length > 0 ? mentioned : names).map((name) => ({ kind: 'install_script', name }));
}

function variableAdditions(names: readonly string[], { launch, complaint }: FailedTry): Addition[] {
  return names
    .filter((name) => isSettable(name) && !(name in launch.env))
    .map((name) => ({ kind: 'variable', name, value: firstDummy(name, complaint) }));
}

function argumentAdditions({ plan, launch, complaint }: FailedTry): Addition[] {
  return complaint.arguments
    .filter((name) => name !== complaint.stdioFlag?.name && !launch.args.includes(name))
    .filter((name) => !plan.additions.some((addition) => addition.name === name))
    .map((name) => ({ kind: 'argument', name, value: firstDummy(name, complaint) }));
}

function firstDummy(name: string, { lines }: Complaint): string {
  const description = lines.find((line) => line.includes(name))?.replace(name, '');
  return dummiesFor({ name, description })[0];
}

/** Some listings name an argument `port` where the program wants `--port`. */
function dashedArguments({ listed }: Startable, { args }: PackageLaunch): Addition[] {
  return (listed.packageArguments ?? [])
    .filter(({ type, name }) => type === 'named' && !name.startsWith('-') && args.includes(name))
    .map(({ name, value, default: fallback, isRequired }) => ({
      kind: 'argument',
      name: withDashes(name),
      ...((value || fallback || isRequired) && { value: args[args.indexOf(name) + 1] }),
    }));
}

function otherBins({ installed: { bins } }: Startable, { plan, launch }: FailedTry): string[] {
  if (plan.additions.length > 0) return [];
  const others = bins.filter(
    (bin) => JSON.stringify({ ...bin, name: '' }) !== JSON.stringify({ ...launch.bin, name: '' }),
  );
  const evident = SERVER_BIN_NAMES.flatMap((pattern) => others.filter(({ name }) => pattern.test(name)));
  const chosen = evident.length === 0 && bins.length === 1 ? others : evident;
  return [...new Set(chosen.map(({ name }) => name))].slice(0, MAX_ALTERNATIVES);
}

/** The next value for each dummy that it objects to, or for every dummy when it names none. */
function withOtherDummies({ plan, launch, complaint }: FailedTry): Plan[] {
  const judged = launch.dummies.map((dummy) => ({ ...dummy, objection: objectionTo(dummy, complaint) }));
  const rejected = judged.filter(({ objection }) => objection !== undefined);
  const choices = (rejected.length > 0 ? rejected : judged).map(({ wanted, value, objection }) => ({
    name: wanted.name,
    others: dummiesFor(wanted, objection).filter((other) => other !== value),
  }));
  return Array.from({ length: MAX_ALTERNATIVES }, (_, rank) =>
    choices.flatMap(({ name, others }) =>
      others.slice(rank, rank + 1).map((value) => [name, value] as const),
    ),
  )
    .filter((changes) => changes.length > 0)
    .map((changes) => ({ ...plan, values: new Map([...plan.values, ...changes]) }));
}

/** A package that listens elsewhere than its listing says has not started as listed. */
function mayListenAnywhere({ listed, isTyped }: Startable): boolean {
  return listed.transport === 'stdio' ? isTyped : !/:\d/.test(listed.transportUrl ?? '');
}
