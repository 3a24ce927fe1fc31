import { onTestFinished } from 'vitest';
import { runCli } from '../../support/cli.js';
import { tempFile } from '../../support/files.js';
import { startMockServer } from '../../support/mock-server.js';

export const data = (value) => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
  structuredContent: value,
});
export const text = (words) => ({ content: [{ type: 'text', text: words }] });
export const error = (words) => ({ ...text(words), isError: true });

export const definitionOf = (name, extra = {}) => ({
  name,
  description: `${name.replace('_', 's the ')}.`,
  inputSchema: { type: 'object' },
  ...extra,
});

/** A server with a tool for each handler. `definitions` adds to a tool's; the rest are the mock's options. */
export async function serve(calls, { definitions = {}, ...options } = {}) {
  const tools = Object.keys(calls).map((name) => definitionOf(name, definitions[name]));
  const server = await startMockServer({ tools, calls, ...options });
  onTestFinished(() => server.close());
  return Object.assign(server, { called: () => server.toolCalls().map(({ name }) => name) });
}

/** Runs `assay test --json` on a file, or on a list of contracts. */
export async function run(server, file, flags = [], options = {}) {
  const content = { server: { url: server.url }, ...(Array.isArray(file) ? { contracts: file } : file) };
  const { code, stderr, stdout, json } = await runCli(
    ['test', tempFile('c.json', content), '--json', ...flags],
    options,
  );
  if (stdout === '') return { code, stderr };
  const report = json();
  return {
    ...report,
    code,
    stdout,
    outcomes: report.results.map(({ outcome }) => outcome),
    first: report.results[0],
  };
}

/** The result of one contract against one tool, `get_thing`. */
export async function resultOf(handler, contract, definition = {}) {
  const server = await serve({ get_thing: handler }, { definitions: { get_thing: definition } });
  return (await run(server, [{ tool: 'get_thing', ...contract }])).first;
}
