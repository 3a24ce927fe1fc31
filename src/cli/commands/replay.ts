import type { Command } from 'commander';
import { nameOf } from '../../../json/values.js';
import { toolDigest } from '../../../scoring/digest.js';
import { judge, METHOD, surfaceOf } from '../../../scoring/index.js';
import { METHOD_VERSIONS } from '../../../scoring/method.js';
import type { Observation } from '../../../scoring/observation/observation.js';
import type { LabelOverride, Report } from '../../../scoring/report.js';
import { readObservationFile } from '../../common/files/observation-file.js';
import { readOverrides } from '../../common/files/overrides-file.js';
import { visibleLine } from '../../common/text/visible-text.js';
import type { Context } from '../context.js';
import { examples } from '../flags/parsers.js';
import { renderReport } from '../terminal/report.js';
import { renderUnusedOverrides } from '../terminal/rescore-outcome.js';

interface Flags {
  readonly overrides?: string;
  readonly digests?: boolean;
  readonly json?: boolean;
}

export function define(command: Command, context: Context): void {
  command
    .argument('<file>', 'an exported observation, with its overrides or bare; - for standard input')
    .option('--overrides <file>', 'use these label corrections in place of the exported ones')
    .option('--digests', 'list each tool with the digest that an override needs, in place of the report')
    .option('--json', 'print the report as JSON')
    .addHelpText(
      'after',
      examples(
        'assay replay observation.json',
        'assay replay observation.json --digests',
        'assay replay observation.json --overrides draft.json --json',
      ),
    )
    .action(async (file: string, flags: Flags) => {
      const exported = await readObservationFile(file, { stdin: context.io.stdin });
      if (flags.digests) return printDigests(exported.observation, flags, context);
      const overrides =
        flags.overrides === undefined ? exported.overrides : await readOverrides(flags.overrides);
      // The first format was only ever published under the first method.
      noteOtherMethod(exported.method ?? (exported.observation.format === 1 ? '1.0.0' : METHOD), context);
      const report = judge(exported.observation, { overrides });
      if (flags.overrides !== undefined) noteUnused(overrides, report, context);
      context.printResult(flags, report, renderReport);
    });
}

function noteOtherMethod(published: string, context: Context): void {
  if (published === METHOD) return;
  const release = METHOD_VERSIONS.find(({ version }) => version === published)?.release;
  const advice = release
    ? `To recompute the published number, replay it with mcp-assay ${release}.`
    : 'This release does not know that method: upgrade assay to recompute the published number.';
  context.note(
    `It was published under method ${visibleLine(published)}; this is method ${METHOD}, so the score may differ. ${advice}`,
  );
}

/** Warns of this server's overrides that matched no tool. The file may hold other servers' too. */
function noteUnused(overrides: readonly LabelOverride[], report: Report, context: Context): void {
  const own = overrides.filter(({ server }) => server === report.name);
  const unused = own.filter((one) => !report.overrides.some((used) => used.toolDigest === one.toolDigest));
  if (unused.length > 0) context.note(renderUnusedOverrides(unused, context.style));
  else if (own.length === 0 && overrides.length > 0)
    context.note(`No override is for ${visibleLine(report.name)}.`);
}

function printDigests(observation: Observation, flags: Flags, context: Context): void {
  const tools = observation.endpoints.flatMap((endpoint) => surfaceOf(observation, endpoint)?.tools ?? []);
  if (tools.length === 0) context.note('The observation holds no tools.');
  for (const [digest, tool] of new Map(tools.map((tool) => [toolDigest(tool), nameOf(tool)]))) {
    if (flags.json) context.printJson({ server: observation.name, tool, toolDigest: digest });
    else context.print(`${digest}  ${visibleLine(tool)}`);
  }
}
