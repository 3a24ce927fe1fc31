import { dirname, relative } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../../common/errors.js';
import { isHttpUrl } from '../../common/text/http-url.js';
import { jsonLine } from '../../common/text/json-line.js';
import { MAX_CONCURRENCY } from '../../contracts/file/schema.js';
import {
  initContracts,
  junitOf,
  OUTCOMES,
  prometheusOf,
  type TestOptions,
  type TestReport,
  testContracts,
} from '../../contracts/index.js';
import { type Context, EXIT, type ExitCode } from '../context.js';
import { examples, integerBetween, numberBetween, repeated } from '../flags/parsers.js';
import { splitOperands, timeoutMsOf } from '../flags/target.js';
import { refuseOverwrites, writeReportFiles } from '../output/report-files.js';
import { ProgressDisplay } from '../terminal/run-progress.js';
import { renderInit, renderTestReport } from '../terminal/test-report.js';

interface TestFlags
  extends Pick<
    TestOptions,
    'allowWrites' | 'allowPrivate' | 'requireAll' | 'only' | 'concurrency' | 'hostRate' | 'history'
  > {
  readonly init?: boolean;
  readonly timeout?: number;
  readonly json?: boolean;
  readonly jsonPath?: string;
  readonly junit?: string;
  readonly prometheus?: string;
}

const DEFAULT_FILE = 'contracts.yaml';
const EXAMPLES = examples(
  'assay test --init contracts.yaml http://127.0.0.1:3000/mcp    write a starter file',
  'assay test --init contracts.yaml                              add the tools that it lacks',
  'assay test contracts.yaml --require-all --junit report.xml',
  'assay test staging.yaml --allow-writes --only create_note',
);

export function define(command: Command, context: Context): void {
  command
    .usage('[options] <contracts>\n       assay test --init [contracts] [url | -- <command...>]')
    .argument('[contracts...]', 'a YAML or JSON file, or a module')
    .addOption(
      new Option(
        '--init',
        `write a first contract for each tool that has none (default file: ${DEFAULT_FILE})`,
      ).conflicts(['only', 'requireAll', 'jsonPath', 'junit', 'prometheus']),
    )
    .option('--allow-writes', 'let a server that is not on this machine be sent more than reads')
    .option('--require-all', 'fail each listed tool that has no contract')
    .option('--only <name>', 'run only the contracts of this name or tool (repeatable)', repeated)
    .option(
      '--concurrency <n>',
      "contracts at a time (default: the file's, or 8)",
      integerBetween(1, MAX_CONCURRENCY),
    )
    .option(
      '--timeout <seconds>',
      'for one answer, where the file sets none (default: 10)',
      numberBetween(0.001, 600),
    )
    .option(
      '--host-rate <n>',
      'requests a second to a server that is not local (default: 10; 0 lifts it)',
      numberBetween(0, 100_000),
    )
    .option('--allow-private', 'follow the server to private addresses that the file does not name')
    .option(
      '--history <file>',
      'where times and pass rates are kept (default: .assay-history.json beside the contracts)',
    )
    .option('--no-history', 'keep none')
    .option('--json', 'print the report as JSON')
    .option('--json-path <file>', 'also write it there, as JSON')
    .option('--junit <file>', 'also write it there, as JUnit XML')
    .option('--prometheus <file>', 'also write it there, as Prometheus text')
    .addHelpText(
      'after',
      `${EXAMPLES}\n\nExit codes: 0 none failed, 1 some failed, 2 bad input, 3 the server was not reached.`,
    )
    .action(() => (command.opts<TestFlags>().init ? init : test)(command, context));
}

async function test(command: Command, context: Context): Promise<void> {
  const flags = command.opts<TestFlags>();
  const [path, ...others] = command.args;
  if (path === undefined || others.length > 0 || isHttpUrl(path)) {
    throw new InputError('give one file of contracts; assay test --init URL writes a first one');
  }
  const files = [
    { flag: 'json-path', path: flags.jsonPath, render: jsonLine },
    { flag: 'junit', path: flags.junit, render: junitOf },
    { flag: 'prometheus', path: flags.prometheus, render: prometheusOf },
  ];
  refuseOverwrites([{ flag: 'history', path: flags.history || undefined }, ...files], [path]);
  const progress = new ProgressDisplay(context);
  let failed = 0;
  const report = await testContracts(path, {
    ...flags,
    timeoutMs: timeoutMsOf(flags),
    env: context.io.env,
    signal: context.io.interrupted(),
    onProgress: ({ done, total, result }) => {
      if (OUTCOMES[result.outcome] === 'failed') failed++;
      progress.status(`Testing: ${done} of ${total}, ${failed} failed`);
    },
  }).finally(() => progress.stop());
  context.printResult(flags, report, renderTestReport);
  await writeReportFiles(
    files.map((file) => ({ ...file, text: () => file.render(report) })),
    [path],
  );
  context.exitCode = exitCodeOf(report);
}

function exitCodeOf({ results, interrupted }: TestReport): ExitCode {
  const failures = results.filter(({ outcome }) => OUTCOMES[outcome] === 'failed');
  if (interrupted) return EXIT.interrupted;
  if (failures.some(({ outcome }) => outcome !== 'unreachable')) return EXIT.failed;
  return failures.length > 0 ? EXIT.unobserved : EXIT.ok;
}

async function init(command: Command, context: Context): Promise<void> {
  const flags = command.opts<TestFlags>();
  const { operands, commandLine } = splitOperands(command);
  const [url, ...moreUrls] = operands.filter(isHttpUrl);
  const [path = DEFAULT_FILE, ...morePaths] = operands.filter((operand) => !isHttpUrl(operand));
  const [program, ...args] = commandLine;
  if (moreUrls.length > 0 || morePaths.length > 0 || (url !== undefined && program !== undefined)) {
    throw new InputError('--init takes one file, and one URL or a command after --');
  }
  // In the file a command starts from the file's folder; typed, it starts from here.
  const cwd = relative(dirname(path), '.');
  const started = program === undefined ? undefined : { command: program, args, ...(cwd !== '' && { cwd }) };
  const server = url === undefined ? started : { url };
  const outcome = await initContracts(path, {
    ...flags,
    server,
    timeoutMs: timeoutMsOf(flags),
    env: context.io.env,
  });
  context.printResult(flags, outcome, renderInit);
}
