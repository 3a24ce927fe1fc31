import type { Command } from 'commander';
import { judge, METHOD } from '../../../scoring/index.js';
import { readObservationFile } from '../../common/observation-file.js';
import { readOverrides } from '../../common/overrides-file.js';
import { visibleLine } from '../../common/visible-text.js';
import type { Context } from '../context.js';
import { examples } from '../options.js';
import { renderReport } from '../terminal/report.js';

interface Flags {
  readonly overrides?: string;
  readonly json?: boolean;
}

export function define(command: Command, context: Context): void {
  command
    .argument('<file>', 'an exported observation, with its overrides or bare; - for standard input')
    .option('--overrides <file>', 'use these label corrections in place of the exported ones')
    .option('--json', 'print the report as JSON')
    .addHelpText(
      'after',
      examples(
        'assay replay observation.json',
        'assay replay observation.json --overrides draft.json --json',
      ),
    )
    .action(async (file: string, flags: Flags) => {
      const exported = await readObservationFile(file, { stdin: context.io.stdin });
      const overrides =
        flags.overrides === undefined ? exported.overrides : await readOverrides(flags.overrides);
      if (exported.method !== undefined && exported.method !== METHOD) {
        context.note(
          `It was published under method ${visibleLine(exported.method)}; this is method ${METHOD}.`,
        );
      }
      const report = judge(exported.observation, { overrides });
      if (flags.json) context.printJson(report);
      else context.print(renderReport(report, context.style));
    });
}
