import type { Command } from 'commander';
import { getReplayBundle, getReport } from '../../store/reports/current-reports.js';
import { unknownServerError } from '../../store/reports/unknown-server.js';
import type { Context } from '../context.js';
import { examples } from '../flags/parsers.js';
import { addStoreOptions, type StoreFlags, withStore } from '../flags/store.js';
import { renderReport } from '../terminal/report.js';

interface Flags extends StoreFlags {
  readonly json?: boolean;
  readonly verbose?: boolean;
  readonly observation?: boolean;
}

export function define(command: Command, context: Context): void {
  addStoreOptions(command)
    .argument('<name>', "the server's name in its registry")
    .option('--json', 'print the report as JSON')
    .option('--verbose', 'show every tool, finding and dimension')
    .option('--observation', 'print the observation behind the score, as JSON for `assay replay`')
    .addHelpText(
      'after',
      examples(
        'assay show com.example/weather',
        'assay show com.example/weather --observation > weather.json',
      ),
    )
    .action((name: string, flags: Flags) =>
      withStore(flags, 'read', context, async (store) => {
        const found = await (flags.observation ? getReplayBundle : getReport)(store, name);
        if (!found) throw await unknownServerError(store, name);
        if (flags.json || 'observation' in found) context.printJson(found);
        else context.print(renderReport(found, context.style, { verbose: flags.verbose }));
      }),
    );
}
