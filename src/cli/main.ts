import { Command, CommanderError } from 'commander';
import { InputError, messageOf, UnobservableError } from '../common/errors.js';
import { VERSION } from '../common/process/version.js';
import { visibleLine } from '../common/text/visible-text.js';
import { COMMAND_GROUPS } from './command-table.js';
import { Context, EXIT, type ExitCode, type Io } from './context.js';

interface CommandModule {
  define(command: Command, context: Context): void;
}

const EPILOGUE = `
Examples:
  assay check https://mcp.example.com/mcp    score one server
  assay run --limit 200                      score a sample of the official registry
  assay serve                                browse the results

Exit codes: 0 fine, 1 a gate or test failed, 2 bad usage or input, 3 could not observe.`;

/** Runs one command line and returns its exit code. */
export async function main(argv: readonly string[], io: Io): Promise<ExitCode> {
  const context = new Context(io);
  try {
    const program = await buildProgram(argv[0] === 'help' ? argv[1] : argv[0], context);
    await program.parseAsync(argv, { from: 'user' });
  } catch (error) {
    context.exitCode = reportFailure(error, context);
  }
  return context.finish();
}

async function buildProgram(requested: string | undefined, context: Context): Promise<Command> {
  const program = new Command('assay')
    .description('Tells whether an MCP server works, what its tools can do, and whether it is what it says.')
    .version(VERSION)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      writeOut: (text) => context.write(text),
      writeErr: (text) => context.writeStderr(text),
      outputError: (text) => context.warn(text.replace(/^error: /, '')),
    })
    .addHelpText('after', EPILOGUE);

  for (const [group, commands] of Object.entries(COMMAND_GROUPS)) {
    for (const [name, summary] of Object.entries(commands)) {
      const command = program.command(name).description(summary).helpGroup(group);
      if (name !== requested) continue;
      const module: CommandModule = await import(/* @vite-ignore */ `./commands/${name}.js`);
      module.define(command, context);
    }
  }
  return program;
}

function reportFailure(error: unknown, context: Context): ExitCode {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.badInput;
  const expected = error instanceof InputError || error instanceof UnobservableError;
  const hint = expected ? '' : ' (a fault of assay itself; ASSAY_DEBUG=1 shows where)';
  context.note(`assay: ${visibleLine(messageOf(error), 1000)}${hint}`);
  if (context.io.env.ASSAY_DEBUG && error instanceof Error) context.note(error.stack ?? '');
  // A bug of ours exits with 3: 1 would blame the server, and 2 the user.
  return error instanceof InputError ? EXIT.badInput : EXIT.unobserved;
}
