import type { Command } from 'commander';
import { checkRegistry } from '../../../registry/check.js';
import { buildComponents } from '../../../registry/components.js';
import { InputError } from '../../common/errors.js';
import { type Context, EXIT } from '../context.js';
import { examples } from '../flags/parsers.js';
import { renderComponent, renderComponents } from '../terminal/components.js';

interface Flags {
  readonly check?: boolean;
  readonly json?: boolean;
}

export function define(command: Command, context: Context): void {
  command
    .argument('[id]', 'explain one dimension or category')
    .option('--check', 'exit 1 if components.json is stale, or the method changed and its version did not')
    .option('--json', 'print the registry as JSON')
    .addHelpText(
      'after',
      examples(
        'assay components',
        'assay components safeguards',
        'assay components --json',
        'assay components --check',
      ),
    )
    .action((id: string | undefined, flags: Flags) => {
      const registry = buildComponents();
      const component = registry.components.find((candidate) => candidate.id === id);
      if (id !== undefined && !component) {
        throw new InputError(`no dimension or category is named ${id}; \`assay components\` lists them`);
      }
      const problems = flags.check ? checkRegistry() : [];
      for (const problem of problems) context.warn(problem);
      if (problems.length > 0) context.exitCode = EXIT.failed;

      if (flags.json) context.printJson(component ?? registry);
      else if (component) context.print(renderComponent(component, context.style));
      else if (!flags.check) context.print(renderComponents(registry, context.style));
      else if (problems.length === 0)
        context.print(`The registry is up to date with method ${registry.method}.`);
    });
}
