import type { Command } from 'commander';
import type { Context } from '../context.js';
import { AUDIT_EXIT_CODES, addAuditFlags, runAudit } from '../flags/audit.js';
import { examples } from '../flags/parsers.js';
import { whyNoScore } from '../terminal/audit.js';
import { summarizePlan } from '../terminal/audit-plan.js';

const EXAMPLES = examples(
  'assay score https://mcp.example.com/mcp',
  'assay score --fail-below 80 -- node server.js',
);

export function define(command: Command, context: Context): void {
  addAuditFlags(command)
    .addHelpText('after', `${EXAMPLES}\n\n${AUDIT_EXIT_CODES}`)
    .action(() =>
      runAudit(command, context, {
        announce: summarizePlan,
        print(report) {
          if (report.status === 'unobserved') context.warn(whyNoScore(report).join(' '));
          else context.print(String(report.trustScore));
        },
      }),
    );
}
