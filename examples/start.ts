// `npm start`: scores the example servers with the same commands that a user would type, then serves the results.
import { Context, EXIT, type ExitCode, type Io } from '../src/cli/context.js';
import { main } from '../src/cli/main.js';
import { openSandbox } from '../src/sandbox/index.js';
import { listen } from './hosting/listen.js';
import { startExampleRegistry } from './registry.js';

const STORE = ['--data-dir', '.assay-example'];
const CACHE = ['--cache-dir', '.assay-example-cache'];
const FIRST_EXAMPLE_PORT = 24810;
const DEFAULT_PORT = 8080;

const interruption = new AbortController();
// Not `once`: npm and tsx each pass a Ctrl-C on, so one key press can arrive several times.
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => interruption.abort());

const io: Io = {
  stdin: process.stdin,
  stdout: process.stdout,
  stderr: process.stderr,
  // The examples must never land in a real database.
  env: { ...process.env, DATABASE_URL: undefined },
  interrupted: () => interruption.signal,
};
const context = new Context(io);

async function assay(...args: string[]): Promise<ExitCode> {
  if (interruption.signal.aborted) return EXIT.ok;
  context.print(context.style.colors.bold(`\n$ assay ${args.join(' ')}\n`));
  return main(args, io);
}

async function choosePort(): Promise<number> {
  const { PORT = '' } = process.env;
  const isPort = /^\d+$/.test(PORT) && Number(PORT) <= 65_535;
  if (PORT !== '' && !isPort) context.note(`PORT is not a port number, so ${DEFAULT_PORT} is tried.`);
  const wanted = isPort ? Number(PORT) : DEFAULT_PORT;
  const { port, close } = await listen(wanted);
  await close();
  if (wanted !== 0 && port !== wanted) context.note(`Port ${wanted} is not free, so ${port} is used.`);
  return port;
}

async function serve(checkable: string): Promise<ExitCode> {
  if (interruption.signal.aborted) return EXIT.ok;
  const port = await choosePort();
  context.print(`
Browse the results at http://127.0.0.1:${port}/ and press Ctrl-C to stop. Meanwhile, in another terminal:

  npm run -s assay -- show com.example/word-count ${STORE.join(' ')}
  npm run -s assay -- check ${checkable}
  curl http://127.0.0.1:${port}/v1/servers/com.example/payments`);
  return assay('serve', '--port', String(port), ...STORE);
}

async function hasSandbox(): Promise<boolean> {
  const opened = await openSandbox();
  if ('sandbox' in opened) await opened.sandbox.close();
  else context.note(`The example packages are left out, as this machine has no sandbox: ${opened.problem}`);
  return 'sandbox' in opened;
}

const registry = await startExampleRegistry({ firstPort: FIRST_EXAMPLE_PORT, packages: await hasSandbox() });
const packageFlags = registry.npmUrl ? ['--packages', '--npm-registry', registry.npmUrl, ...CACHE] : [];
try {
  context.print(`An example registry at ${registry.url} lists ${registry.servers.length} servers.`);
  // Each step runs only if the one before it ended with 0.
  process.exitCode =
    (await assay(
      'run',
      '--registry',
      registry.url,
      '--allow-private',
      '--host-rate',
      '0',
      ...packageFlags,
      ...STORE,
    )) ||
    (await assay('list', ...STORE)) ||
    (await serve(registry.servers[0]?.url ?? 'URL'));
} finally {
  await registry.close();
}
