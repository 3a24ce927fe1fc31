import type { Command } from 'commander';
import { listRuns } from '../../store/runs/runs.js';
import { runProgress } from '../../store/runs/targets.js';
import type { Context } from '../context.js';
import { examples, integerBetween } from '../flags/parsers.js';
import { addStoreOptions, type StoreFlags, withStore } from '../flags/store.js';
import { type RunRow, renderRunList } from '../terminal/run-list.js';

interface Flags extends StoreFlags {
  readonly limit: number;
  readonly json?: boolean;
}

export function define(command: Command, context: Context): void {
  addStoreOptions(command)
    .option('--limit <n>', 'how many runs to list, newest first', integerBetween(1, 100_000), 20)
    .option('--json', 'print a run a line')
    .addHelpText('after', examples('assay runs', 'assay runs --limit 1 --json'))
    .action((flags: Flags) =>
      withStore(flags, 'read', context, async (store) => {
        const rows: RunRow[] = [];
        const runs = await listRuns(store, flags.limit);
        for (const { id, source, state, scope, startedAt, finishedAt, summary } of runs) {
          const progress = state === 'running' ? await runProgress(store, id) : undefined;
          rows.push({ runId: id, source, state, scope, startedAt, finishedAt, ...summary, progress });
        }
        if (flags.json) for (const row of rows) context.printJson(row);
        else context.print(renderRunList(rows, context.style));
      }),
    );
}
