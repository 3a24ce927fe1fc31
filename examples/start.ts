// `npm start`: scores the example servers with the same commands that a user would type, then serves the results.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import colors from 'picocolors';
import { openSandbox } from '../src/sandbox/index.js';
import { listen } from './hosting/listen.js';
import { startExampleRegistry } from './registry.js';

/** The built command starts in a fraction of the time that its source takes, and has an empty database ready. */
const ASSAY = fileURLToPath(new URL('../bin/assay.js', import.meta.url));
const STORE = ['--data-dir', '.assay-example'];
const CACHE = ['--cache-dir', '.assay-example-cache'];
const FIRST_EXAMPLE_PORT = 24810;
const DEFAULT_PORT = 8080;

const interruption = new AbortController();
// Not `once`: npm and tsx each pass a Ctrl-C on, so one key press can arrive several times.
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => interruption.abort());

async function assay(...args: string[]): Promise<number> {
  if (interruption.signal.aborted) return 0;
  console.log(
    colors.bold(`
$ assay ${args.join(' ')}
`),
  );
  // The examples must never land in a real database.
  const env = { ...process.env, DATABASE_URL: undefined };
  const child = spawn(process.execPath, [ASSAY, ...args], { stdio: 'inherit', env });
  interruption.signal.addEventListener('abort', () => child.kill());
  const [code] = await once(child, 'exit');
  return code ?? 1;
}

async function choosePort(): Promise<number> {
  const { PORT = '' } = process.env;
  const isPort = /^\d+$/.test(PORT) && Number(PORT) <= 65_535;
  if (PORT !== '' && !isPort) console.error(`PORT is not a port number, so ${DEFAULT_PORT} is tried.`);
  const wanted = isPort ? Number(PORT) : DEFAULT_PORT;
  const { port, close } = await listen(wanted);
  await close();
  if (wanted !== 0 && port !== wanted) console.error(`Port ${wanted} is not free, so ${port} is used.`);
  return port;
}

async function serve(checkable: string): Promise<number> {
  if (interruption.signal.aborted) return 0;
  const port = await choosePort();
  console.log(`
Browse the results at http://127.0.0.1:${port}/ and press Ctrl-C to stop. Meanwhile, in another terminal:

  npm run -s assay -- show com.example/word-count ${STORE.join(' ')}
  npm run -s assay -- check ${checkable}
  curl http://127.0.0.1:${port}/v1/servers/com.example/payments`);
  return assay('serve', '--port', String(port), ...STORE);
}

async function hasSandbox(): Promise<boolean> {
  const opened = await openSandbox();
  if ('sandbox' in opened) await opened.sandbox.close();
  else console.error(`The example packages are left out, as this machine has no sandbox: ${opened.problem}`);
  return 'sandbox' in opened;
}

const registry = await startExampleRegistry({ firstPort: FIRST_EXAMPLE_PORT, packages: await hasSandbox() });
const packageFlags = registry.npmUrl ? ['--packages', '--npm-registry', registry.npmUrl, ...CACHE] : [];
try {
  console.log(`An example registry at ${registry.url} lists ${registry.servers.length} servers.`);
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
