import type { Command } from 'commander';
import { counted } from '../../common/text/wording.js';
import { summarizeLog } from '../../proxy/log/summarize-log.js';
import type { Context } from '../context.js';
import { examples } from '../flags/parsers.js';
import { renderLogSummary } from '../terminal/log-summary.js';

export function define(command: Command, context: Context): void {
  command
    .argument('<files...>', 'audit logs of `assay proxy`, or - for standard input')
    .option('--json', 'print the summary as JSON')
    .addHelpText('after', examples('assay log audit.jsonl', 'assay log logs/*.jsonl --json'))
    .action(async (paths: string[], { json }: { readonly json?: boolean }) => {
      const summary = await summarizeLog(paths, paths.includes('-') ? context.io.stdin : undefined);
      if (summary.skippedLines > 0)
        context.warn(`skipped ${counted(summary.skippedLines, 'line')} that the proxy did not write whole`);
      context.printResult({ json }, summary, renderLogSummary);
    });
}
