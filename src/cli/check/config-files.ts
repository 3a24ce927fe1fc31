import { readOverrides } from '../../common/files/overrides-file.js';
import { visibleLine } from '../../common/text/visible-text.js';
import { counted } from '../../common/text/wording.js';
import { type ConfigCheck, checkConfig } from '../../gate/clients/check-config.js';
import { type FoundConfig, findClientConfigs } from '../../gate/clients/find-client-configs.js';
import { readClientConfig } from '../../gate/clients/read-client-config.js';
import { summarizeConfigCheck } from '../../gate/output/summarize.js';
import { breaksPolicy } from '../../gate/policy/policy-findings.js';
import { readPolicy } from '../../gate/policy/read-policy.js';
import { type Context, EXIT, type ExitCode, type Style } from '../context.js';
import { formatOf, type GateFlags } from '../flags/gate.js';
import { lookOptionsOf } from '../flags/gate-target.js';
import { deliver } from '../output/gate-result.js';
import { paragraph } from '../terminal/layout.js';
import { renderReport } from '../terminal/report.js';
import { warnOfUnusedOverrides } from './overrides.js';

export interface ClientCheckFlags extends GateFlags {
  readonly overrides?: string;
  readonly policy?: string;
  readonly failBelow?: number;
  readonly verbose?: boolean;
}

/** `assay check` with no target. */
export async function listClientFiles(flags: ClientCheckFlags, context: Context): Promise<void> {
  const files = await findClientConfigs(context.io.env, process.cwd());
  if (flags.json) context.printJson({ files });
  else context.print(renderFoundConfigs(files, context.style));
}

/** `assay check FILE`. */
export async function checkClientFile(
  path: string,
  flags: ClientCheckFlags,
  context: Context,
): Promise<void> {
  const { only, verbose } = flags;
  const config = await readClientConfig(path, context.io.env);
  const overrides = flags.overrides === undefined ? [] : await readOverrides(flags.overrides);
  const policy = flags.policy === undefined ? undefined : await readPolicy(flags.policy);
  const check = await checkConfig(config, { ...lookOptionsOf(flags, context), only, overrides, policy });
  warnOfUnusedOverrides(
    overrides,
    check.servers.flatMap(({ report }) => report ?? []),
    context,
  );
  if (formatOf(flags) === 'terminal' && (verbose || only)) {
    for (const { report } of check.servers) {
      if (report) context.print(`${renderReport(report, context.style, { verbose })}\n`);
    }
  }
  await deliver(check, summarizeConfigCheck(check), flags, [path, flags.policy ?? path], context);
  context.exitCode = conclude(check, flags, context);
}

export function conclude(
  { file, servers }: ConfigCheck,
  { failBelow = 0, policy }: ClientCheckFlags,
  context: Context,
): ExitCode {
  const low = servers.filter(({ report }) => (report?.score ?? failBelow) < failBelow);
  for (const { name, report } of low) {
    context.warn(`the score of ${visibleLine(name)}, ${report?.score}, is below ${failBelow}`);
  }
  const broken = servers.filter(({ findings }) => findings.some(breaksPolicy)).map(({ name }) => name);
  if (broken.length > 0)
    context.warn(`the policy is broken by ${visibleLine(broken.join(', '))} in ${visibleLine(file)}`);
  if (low.length > 0 || broken.length > 0) return EXIT.failed;
  const unlisted = servers.filter(({ report }) => report?.status === 'live' && report.tools === null);
  if (policy !== undefined && unlisted.length > 0) {
    const names = visibleLine(unlisted.map(({ name }) => name).join(', '));
    context.warn(`the tools of ${names} could not be listed, so they were not held to the policy`);
    return EXIT.unobserved;
  }
  return servers.every(({ state, report }) => state === 'disabled' || report?.status === 'live')
    ? EXIT.ok
    : EXIT.unobserved;
}

function renderFoundConfigs(found: readonly FoundConfig[], style: Style): string {
  if (found.length === 0) {
    return "No client's config file is in the usual places. Give `assay check` a URL, a file, or a command after --.";
  }
  const files = found.map((config) => {
    const title = `${style.colors.bold(visibleLine(config.path))} (${config.client})`;
    return `${title}\n${paragraph(contentOf(config, style), style, '  ')}`;
  });
  return `${files.join('\n')}\n\nNothing was contacted or started. \`assay check FILE\` checks the servers of one.`;
}

function contentOf({ servers, problem = '' }: FoundConfig, { colors }: Style): string {
  if (servers === null) return `${colors.yellow('not read:')} ${visibleLine(problem)}`;
  return servers.length === 0
    ? 'no servers'
    : `${counted(servers.length, 'server')}: ${visibleLine(servers.join(', '))}`;
}
