import type { Command } from 'commander';
import { getHistory, getSummary, listCorrections, listEvents } from '../../store/queries/index.js';
import { unknownServerError } from '../../store/reports/unknown-server.js';
import type { Context } from '../context.js';
import { examples, integerBetween } from '../flags/parsers.js';
import { addStoreOptions, type StoreFlags, withStore } from '../flags/store.js';
import { renderHistory } from '../terminal/history.js';

interface Flags extends StoreFlags {
  readonly limit: number;
  readonly json?: boolean;
}

export function define(command: Command, context: Context): void {
  addStoreOptions(command)
    .argument('<name>', "the server's name in its registry")
    .option(
      '--limit <n>',
      'the most observations, events and corrections to show',
      integerBetween(1, 10_000),
      30,
    )
    .option('--json', 'print {name, history, events, corrections}, each newest first')
    .addHelpText(
      'after',
      examples('assay history com.example/weather', 'assay history com.example/weather --limit 365'),
    )
    .action((name: string, { limit, ...flags }: Flags) =>
      withStore(flags, 'read', context, async (store) => {
        if (!(await getSummary(store, name))) throw await unknownServerError(store, name);
        const found = {
          name,
          history: (await getHistory(store, name, { limit })).items,
          events: (await listEvents(store, { server: name, limit })).items,
          corrections: (await listCorrections(store, { server: name, limit })).items,
        };
        context.printResult(flags, found, renderHistory);
      }),
    );
}
