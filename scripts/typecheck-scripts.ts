// Type-checks the benchmarks and scripts. They import the tests' helpers, which have no annotations, and
// `tsc` cannot leave an imported file unchecked. This reports on the files of tsconfig.scripts.json alone.
import ts from 'typescript';

const { config } = ts.readConfigFile('tsconfig.scripts.json', ts.sys.readFile);
const { fileNames, options, errors } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const program = ts.createProgram(fileNames, options);
const files = program.getSourceFiles().filter(({ fileName }) => fileNames.includes(fileName));
const problems = [
  ...errors,
  ...files.flatMap((file) => [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ]),
];
process.stdout.write(ts.formatDiagnostics(problems, ts.createCompilerHost(options)));
process.exitCode = problems.length > 0 ? 1 : 0;
