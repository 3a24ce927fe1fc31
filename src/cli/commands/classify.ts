import type { Command } from 'commander';
import { classifyTool, exposureOf } from '../../../classifier/index.js';
import { readToolFile } from '../../common/files/tool-file.js';
import type { Context } from '../context.js';
import { examples } from '../flags/parsers.js';
import { renderClassifications } from '../terminal/classifications.js';

export function define(command: Command, context: Context): void {
  command
    .argument(
      '<file>',
      'an array of tools, {tools}, a JSON-RPC reply, a card or JSON lines; - for standard input',
    )
    .option('--json', 'print one classification a line, in the order of the file')
    .addHelpText(
      'after',
      examples(
        'assay classify tools.json',
        'assay classify server-card.json --json | jq \'select(.risk == "high") | .name\'',
        'echo \'{"name": "run_shell", "description": "Runs a bash command."}\' | assay classify -',
      ),
    )
    .action(async (path: string, options: { readonly json?: boolean }) => {
      const tools = await readToolFile(path, { stdin: path === '-' ? context.io.stdin : undefined });
      const classifications = tools.map(classifyTool);
      if (options.json) for (const classification of classifications) context.printJson(classification);
      else
        context.print(
          renderClassifications(classifications, exposureOf(tools, classifications), context.style),
        );
    });
}
