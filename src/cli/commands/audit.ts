import { type Command, Option } from 'commander';
import type { Context } from '../context.js';
import { AUDIT_EXIT_CODES, addAuditFlags, runAudit } from '../flags/audit.js';
import { examples } from '../flags/parsers.js';
import { renderAudit } from '../terminal/audit.js';
import { renderPlan } from '../terminal/audit-plan.js';

const EXAMPLES = examples(
  'assay audit https://mcp.example.com/mcp --dry-run      see what would be called',
  'assay audit https://mcp.example.com/mcp --fail-below 80 --json-path audit.json',
  `assay audit http://localhost:3000/mcp --args 'get_order={"id": "A-1001"}'`,
  'assay audit --tool save_note -- node server.js',
);

export function define(command: Command, context: Context): void {
  addAuditFlags(command)
    .addOption(new Option('--dry-run', 'say what would be called, and stop').conflicts('failBelow'))
    .addHelpText('after', `${EXAMPLES}\n\n${AUDIT_EXIT_CODES}`)
    .action(() =>
      runAudit(command, context, {
        announce: (plan) => `${renderPlan(plan, context.style)}\n`,
        print: (report) => context.print(renderAudit(report, context.style)),
      }),
    );
}
