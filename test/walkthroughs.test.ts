// Runs the `console` blocks of the README and of each part's first page, and compares what they print.
// `$ cat FILE` makes the file, a command that ends in `&` keeps running, and `…` stands for any text.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, expect, inject, it, onTestFinished } from 'vitest';
import { FAULTS } from '../examples/contracts/bookings.js';
import { startBookings } from '../examples/contracts/start-bookings.js';
import { listen } from '../examples/hosting/listen.js';
import { startExampleRegistry } from '../examples/registry.js';
import { PACKAGE_ROOT } from '../registry/check.js';
import { splitWords } from '../src/common/text/split-words.js';
import { runCli, startCli } from './support/cli.js';
import { tempDir } from './support/files.js';
import { hasSandbox } from './support/sandbox.js';

const PARTS = readdirSync(join(PACKAGE_ROOT, 'docs')).map((name) => `docs/${name}/README.md`);
const PAGES = ['README.md', ...PARTS].filter((page) => existsSync(join(PACKAGE_ROOT, page)));
const FIRST_EXAMPLE_PORT = 24810;
const BOOKINGS_PORT = 24900;

const registry = await startExampleRegistry({ packages: true });
const bookings = await startBookings(0, FAULTS);
afterAll(() => Promise.all([registry.close(), bookings.close()]));

/** The ports that the manual names, each with the one that this test has in its place. */
async function portsFor(text) {
  const urls = [registry.url, ...registry.servers.flatMap(({ url }) => url ?? []), registry.npmUrl];
  const ports = new Map(urls.map((url, index) => [`${FIRST_EXAMPLE_PORT + index}`, new URL(url).port]));
  ports.set(`${BOOKINGS_PORT}`, `${bookings.port}`);
  for (const [, named] of text.matchAll(/--port (\d+)/g)) {
    const free = await listen(0);
    await free.close();
    ports.set(named, `${free.port}`);
  }
  return ports;
}

function stepsOf(text) {
  return [...text.matchAll(/^```console\n(.*?)^```/gms)]
    .flatMap(([, block]) =>
      block
        .replaceAll(/ \\\n */g, ' ')
        .split(/^\$ /m)
        .slice(1),
    )
    .map((step) => ({
      command: step.slice(0, step.indexOf('\n')),
      shown: step.slice(step.indexOf('\n') + 1),
    }));
}

/** The first passage of `shown` that `printed` lacks. Times and the widths of columns may differ. */
function missingPassage(shown, printed) {
  const plain = (text) => text.replace(/\d{4}-\d\d-\d\d[ T][\d:.]+(Z| UTC)/g, 'TIME').replace(/\s+/g, ' ');
  let rest = plain(printed);
  for (const passage of shown.split('…').map((part) => plain(part).trim())) {
    if (!rest.includes(passage)) return passage;
    rest = rest.slice(rest.indexOf(passage) + passage.length);
  }
  return undefined;
}

it.for(PAGES)('%s shows what its commands print', async (page, { skip }) => {
  const written = readFileSync(join(PACKAGE_ROOT, page), 'utf8');
  const ports = await portsFor(written);
  const withPorts = (text) =>
    text.replace(/(?<=127\.0\.0\.1:|--port )\d+/g, (port) => ports.get(port) ?? port);
  const steps = stepsOf(withPorts(written));
  expect(steps.length).toBeGreaterThan(0);
  if (!hasSandbox && steps.some(({ command }) => command.includes('--npm-registry'))) skip();

  const home = tempDir();
  cpSync(join(PACKAGE_ROOT, 'examples/contracts'), join(home, 'examples/contracts'), { recursive: true });
  if (steps.some(({ command }) => command.startsWith('assay run')))
    cpSync(inject('emptyStore'), join(home, '.assay'), { recursive: true });
  const env = { HOME: home, PATH: process.env.PATH, BOOKINGS: bookings.origin };
  const running = [];
  const before = process.cwd();
  process.chdir(home);
  onTestFinished(async () => {
    await Promise.all(running.map((cli) => cli.stop()));
    process.chdir(before);
  });

  let exitCode = 0;
  async function output({ command, shown }) {
    const [program, ...args] = splitWords(command.replace(/^npx /, ''));
    if (command === 'echo $?') return `${exitCode}`;
    if (program === 'curl') return (await fetch(args.at(-1))).text();
    if (program === 'cat') {
      mkdirSync(dirname(args[0]), { recursive: true });
      if (!existsSync(args[0])) writeFileSync(args[0], shown);
      return readFileSync(args[0], 'utf8');
    }
    expect(program).toBe('assay');
    if (args.at(-1) === '&') {
      const cli = startCli(args.slice(0, -1), { env });
      running.push(cli);
      await expect.poll(() => cli.stdout() + cli.stderr()).toContain('http://');
      return cli.stdout() + cli.stderr();
    }
    const file = args.at(-2) === '>' ? args.splice(-2)[1] : undefined;
    const { stdout, stderr, code } = await runCli(args, { env });
    if (file) writeFileSync(file, stdout);
    exitCode = code;
    expect(code, `$ ${command}\n${stderr}`).not.toBe(2);
    return file ? stderr : stdout + stderr;
  }

  for (const step of steps) {
    const printed = await output(step);
    expect(missingPassage(step.shown, printed), `$ ${step.command}\n${printed}`).toBeUndefined();
  }
});
