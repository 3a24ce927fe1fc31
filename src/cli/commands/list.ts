import { type Command, Option } from 'commander';
import { STATUSES } from '../../../scoring/report.js';
import { jsonLine } from '../../common/text/json-line.js';
import { listReports } from '../../store/reports/current-reports.js';
import { listSummaries, type ReportSummary } from '../../store/reports/report-summaries.js';
import type { Store } from '../../store/store.js';
import type { Context } from '../context.js';
import { examples } from '../flags/parsers.js';
import { addStoreOptions, type StoreFlags, withStore } from '../flags/store.js';
import { renderReportCsv } from '../terminal/report-csv.js';
import { renderReportList } from '../terminal/report-list.js';

interface Flags extends StoreFlags {
  readonly json?: boolean;
  readonly csv?: boolean;
}

export function define(command: Command, context: Context): void {
  addStoreOptions(command)
    .option('--json', 'print a whole report a line, by name')
    .addOption(new Option('--csv', 'print a row a server, for a spreadsheet').conflicts('json'))
    .addHelpText(
      'after',
      examples(
        'assay list',
        'assay list --csv > servers.csv',
        `assay list --json | jq 'select(.risk == "high") | .name'`,
      ),
    )
    .action((flags: Flags) =>
      withStore(flags, 'read', context, (store) =>
        flags.json ? context.stream(reportLines(store)) : printSummaries(store, flags, context),
      ),
    );
}

async function* reportLines(store: Store): AsyncGenerator<string> {
  for await (const report of listReports(store)) yield jsonLine(report);
}

async function printSummaries(store: Store, flags: Flags, context: Context): Promise<void> {
  const rows: ReportSummary[] = [];
  for await (const row of listSummaries(store)) rows.push(row);
  rows.sort(byRank);
  if (flags.csv) context.write(renderReportCsv(rows));
  else context.print(renderReportList(rows, context.style));
}

/** Scores are compared within a status only: a gated server is not ranked with the live ones. */
function byRank(one: ReportSummary, other: ReportSummary): number {
  return (
    STATUSES.indexOf(one.status) - STATUSES.indexOf(other.status) || (other.score ?? -1) - (one.score ?? -1)
  );
}
