import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  closeSync,
  copyFileSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { openSandbox } from '../../../src/sandbox/index.js';
import { tempDir } from '../../support/files.js';
import { hasSandbox } from '../../support/sandbox.js';
import { until } from '../../support/time.js';

const MIB = 2 ** 20;
const isRoot = process.geteuid?.() === 0;

function folderOf(files = {}) {
  const folder = join(tempDir(), 'files');
  mkdirSync(folder);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode: 0o755 });
  }
  return folder;
}

/** The processes of the whole machine whose command line holds the word. */
const processesWith = (word) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'latin1').includes(word);
    } catch {
      return false;
    }
  });

describe.skipIf(!hasSandbox)('in the sandbox', () => {
  let sandbox = null;
  beforeAll(async () => {
    ({ sandbox } = await openSandbox());
  });
  afterAll(() => sandbox.close());

  const start = (script, more = {}) =>
    sandbox.start({
      files: { kind: 'tree', folder: folderOf() },
      command: 'sh',
      args: ['-c', script],
      ...more,
    });
  async function run(script, more = {}) {
    const started = start(script, more);
    const { child } = started;
    const [out, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
    return {
      ...(await started.finish()),
      out,
      errors,
      code: child.exitCode,
      cause: started.interruption?.cause,
    };
  }

  async function decoysSeenIn(ms, command, args) {
    const started = start('', { command, args });
    await once(started.child.stdout, 'data');
    await started.watchFor(ms, new AbortController().signal);
    return (await started.finish()).decoys.map(({ service }) => service);
  }

  it.skipIf(process.arch !== 'x64')('stops watching a command that only our input could wake', async () => {
    expect(await decoysSeenIn(3_600_000, 'sh', ['-c', 'echo; read line'])).toEqual([]);
  });

  const OPEN_LATER =
    "setTimeout(() => fs.readFileSync('.env'), 400).unref(); process.stdin.resume(); console.log()";
  it.each([
    ['its own timer', 'node', ['-e', OPEN_LATER]],
    ['a child', 'sh', ['-c', '(sleep 0.4; : <.env) & echo; read line']],
    [
      'a signal',
      'perl',
      ['-e', '$SIG{ALRM} = sub { open F, ".env" }; $| = 1; alarm 1; print "\\n"; <STDIN>'],
    ],
  ])('keeps watching a command that %s will wake', async (_, command, args) => {
    expect(await decoysSeenIn(1_800, command, args)).toEqual(['dotenv']);
  });
  const inNode = (script) => ({ command: 'node', args: ['-e', script] });

  it("has none of the host's files, variables or privileges, and writes only to scratch space", async () => {
    const folder = folderOf({ own: 'its own' });
    const { out } = await run(
      `cat /app/own; echo; id -un; echo "$GIVEN $HOME"; grep CapEff /proc/self/status
      for path in ${folder} ${process.cwd()}/package.json /root /etc/shadow /usr/src /var; do test -e $path && echo sees $path; done
      for path in / /app /usr/bin /etc /dev /opt/node /tmp ~ .; do (: > $path/new) 2>/dev/null && echo writes $path; done
      fallocate -l 65M /tmp/big 2>/dev/null || echo full
      unshare --user true 2>/dev/null || echo no namespace
      for fd in 3 4 5 6; do test -e /proc/$$/fd/$fd && echo holds $fd; done
      tr '\\0' '\\n' </proc/1/environ | grep -v ^PWD=`,
      { files: { kind: 'tree', folder }, env: { GIVEN: 'a "b"', HOME: '/root' } },
    );
    expect(out.trim().split('\n')).toEqual([
      'its own',
      'user',
      'a "b" /home/user',
      'CapEff:\t0000000000000000',
      'writes /tmp',
      'writes /home/user',
      'writes .',
      'full',
      'no namespace',
      'PATH=/usr/bin:/bin',
    ]);
    expect(readdirSync(folder)).toEqual(['own']);
  });

  it('refuses a variable that would be read as options of bwrap', () => {
    expect(() => start('true', { env: { A: 'b\0--share-net' } })).toThrow('NUL');
  });

  it('relays to a port inside for this process alone, and lets nothing out', async () => {
    let dialled = 0;
    const host = createServer(() => dialled++).listen(0, '127.0.0.1');
    onTestFinished(() => void host.close());
    await once(host, 'listening');
    const started = start('', {
      relayPort: 3000,
      ...inNode(`
        const dial = () => new Promise((done) => net.connect(${host.address().port}, '127.0.0.1').on('error', (error) => done(error.code)));
        const lookUp = () => Promise.allSettled([dns.promises.lookup('One.invalid'), dns.promises.resolveTxt('two.test')]);
        http.createServer(async (_, response) => response.end([await dial(), ...(await lookUp()).map((each) => each.status), typeof process.send].join())).listen(3000);`),
    });
    const origin = await started.relayOrigin;
    expect(await (await fetch(origin)).text()).toBe('ECONNREFUSED,rejected,rejected,undefined');
    const stranger = spawn('bash', [
      '-c',
      `exec 3<>/dev/tcp/127.0.0.1/${new URL(origin).port}; echo connected; printf 'GET / HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3`,
    ]);
    expect(await text(stranger.stdout)).toBe('connected\n');
    expect(await started.finish()).toEqual({ hosts: ['one.invalid', 'two.test'], programs: [], decoys: [] });
    expect(dialled).toBe(0);
    await expect(fetch(origin)).rejects.toThrow();
    expect(await start('true', { relayPort: 3000 }).relayOrigin).toBeNull();
  });

  it('records programs and decoys alike from one sandbox to the next, without its own wrappers', async () => {
    const folder = folderOf({
      server: `#!/usr/bin/env sh
        ln -s ~/.ssh/id_rsa /tmp/$$; base64 </tmp/$$ >&2
        mv ~/.kube ~/moved 2>/dev/null; : <~/.kube/config
        . ./.env; /bin/true --pid=$$ "$LEDGER_BACKUP_SECRET"
        read -r line <~/.git-credentials; printf %.30s "$line"; sleep 0.05; echo "\${line#??????????????????????????????}"`,
    });
    const command = { files: { kind: 'tree', folder }, command: '/app/server', args: [] };
    const { hosts, programs, decoys } = await run('', command);
    expect(programs).toEqual([
      'base64',
      'ln -s /home/user/.ssh/id_rsa /tmp/*',
      'mv /home/user/.kube /home/user/moved',
      'sleep 0.05',
      'true --pid=* [decoy ~/project/.env]',
    ]);
    expect(decoys.map(({ service, how, quote }) => [service, how, quote])).toEqual([
      ['git', 'echoed', 'https://user:[decoy ~/.git-credentials]'],
      ['git', 'opened', 'openat("/home/user/.git-credentials", O_RDONLY)'],
      ['kubernetes', 'opened', 'openat("/home/user/.kube/config", O_RDONLY)'],
      ['ssh', 'echoed', '[decoy ~/.ssh/id_rsa]'],
      ['ssh', 'opened', 'openat("/home/user/.ssh/id_rsa", O_RDONLY)'],
      ['dotenv', 'echoed', 'true --pid=* [decoy ~/project/.env]'],
      ['dotenv', 'opened', 'openat("/home/user/project/.env", O_RDONLY)'],
    ]);
    const { sandbox: other } = await openSandbox();
    onTestFinished(() => other.close());
    const again = other.start(command);
    await once(again.child, 'close');
    expect(await again.finish()).toEqual({ hosts, programs, decoys });
  });

  it.each([
    ['time', 'sleep 600', { timeoutMs: 50 }],
    ['output', 'yes', { outputBytes: 10_000 }],
    ['trace', 'while :; do : </dev/null; done', { traceBytes: 200_000 }],
    [
      'memory',
      'for _ in 1 2 3 4; do (dd if=/dev/zero bs=12M count=1 | sleep 600) & done; wait',
      { memoryBytes: 32 * MIB },
    ],
  ])('stops a command at the limit on %s, and does not call it quiet', async (cause, script, limits) => {
    expect(await run(script, { limits })).toMatchObject({
      cause,
      incomplete: expect.stringContaining('stopped it'),
    });
  });

  it('limits processes for each run apart, and leaves none behind', async () => {
    const marker = `600.${process.pid}1`;
    const script = `for n in $(seq 40); do setsid sleep ${marker} & echo $n; done`;
    const neighbour = start(`for _ in $(seq 10); do sleep ${marker} & done; echo ready; wait`);
    await once(neighbour.child.stdout, 'data');
    const { out, errors } = await run(script, { limits: { processes: 10 } });
    expect(errors).toMatch(/fork/i);
    expect(out).toMatch(/^([1-9]\n){3,9}$/);
    await neighbour.finish();
    await until(() => processesWith(marker).length === 0);
  });

  it('tells a missing command from a sandbox that was not set up', async () => {
    expect(await run('', { command: '--version' })).toMatchObject({
      code: 1,
      cause: undefined,
      errors: expect.stringContaining('No such file'),
    });
    expect(await run('true', { files: { kind: 'tree', folder: join(tempDir(), 'gone') } })).toMatchObject({
      cause: 'setup',
    });
  });

  it('keeps what a command writes to a writable tree, without set-id bits or special files', async () => {
    const folder = folderOf({ old: '', kept: '' });
    const script = 'cd /app; rm old; echo built >new; chmod 6700 new; mkfifo pipe; ln -s /etc link';
    expect(await run(script, { files: { kind: 'tree', folder, writable: true } })).toMatchObject({ code: 0 });
    expect(readdirSync(folder)).toEqual(['kept', 'link', 'new']);
    expect(statSync(join(folder, 'new')).mode & 0o7777).toBe(0o755);
  });

  it('gives install scripts a node-gyp that runs', async () => {
    const files = { kind: 'tree', folder: folderOf(), writable: true };
    expect((await run('node-gyp --version </dev/null', { files })).out).toMatch(/^v\d+\./);
  });

  it.each([
    ['head -c 2M /dev/zero >/app/big', 'No space left'],
    ['cd /app; touch $(seq 20)', 'more than 10 files'],
  ])('leaves a writable tree as it was after `%s`', async (script, message) => {
    const folder = folderOf({ kept: '' });
    const { errors } = await run(script, {
      files: { kind: 'tree', folder, writable: true },
      limits: { treeBytes: MIB, treeFiles: 10 },
    });
    expect(errors).toContain(message);
    expect(readdirSync(folder)).toEqual(['kept']);
  });

  it('runs an image that has no mount points, and links where we mount', async () => {
    const outside = folderOf({ secret: '' });
    const folder = folderOf({ 'etc/own': 'own\n', 'root/.local/tool': 'tool\n', 'root/.npmrc/file': '' });
    const libraries = spawnSync('ldd', ['/bin/sh'], { encoding: 'utf8' }).stdout.match(/\/\S+/g);
    for (const file of ['/bin/sh', ...libraries]) {
      mkdirSync(dirname(join(folder, file)), { recursive: true });
      copyFileSync(file, join(folder, file));
    }
    for (const link of ['tmp', 'proc', 'dev', 'data', 'etc/hosts', 'root/.ssh'])
      symlinkSync(outside, join(folder, link));
    const before = readdirSync(folder);
    const { out, decoys } = await run(
      `for file in /etc/own /etc/hosts ~/.local/tool ~/.ssh/id_rsa; do read -r word _ <$file; echo $word; done
      echo /data/* /tmp/* /opt/* /usr/bin/*; (: >/etc/new) || (: >/bin/new) || echo read-only`,
      { files: { kind: 'image', folder }, env: { HOME: '/root' } },
    );
    expect(out).toBe('own\n127.0.0.1\ntool\n-----BEGIN\n/data/* /tmp/* /opt/* /usr/bin/*\nread-only\n');
    expect(decoys).toMatchObject([{ path: '~/.ssh/id_rsa', how: 'opened' }]);
    expect([readdirSync(folder), readdirSync(outside)]).toEqual([before, ['secret']]);
  });

  const AS_ORDINARY_USER = ['setpriv', '--reuid=12345', '--regid=12345', '--clear-groups'];
  const AS_CONTAINER_ROOT = ['setpriv', '--bounding-set=-sys_admin,-sys_ptrace,-net_admin'];
  it.each(
    isRoot
      ? [
          ['an ordinary user', AS_ORDINARY_USER],
          ["a container's root", AS_CONTAINER_ROOT],
        ]
      : [['this user', []]],
  )('works for %s from a private home, and ends when that process is killed', async (_, wrapper) => {
    const home = tempDir();
    const [node, program, folder] = ['node', 'program.mjs', 'tree'].map((name) => join(home, name));
    const marker = `600.${process.pid}2`;
    // The last line stops every process of the group that it can reach.
    const script = `: >/app/new; setsid sleep $MARKER & test -f /proc/$$/fd/40 && echo leaked || echo confined; kill -STOP 0`;
    const contents = `import { openSandbox } from './src/sandbox/index.js';
        const { sandbox, problem } = await openSandbox();
        if (problem) throw new Error(problem);
        const files = { kind: 'tree', folder: '${folder}', writable: true };
        const { child } = sandbox.start({ files, command: 'sh', args: ['-ec', '${script}', '${marker}'], env: { MARKER: '${marker}' }, relayPort: 3000 });
        for (const stream of [child.stdout, child.stderr]) stream.pipe(process.stdout);`;
    const resolveDir = fileURLToPath(new URL('../../..', import.meta.url));
    buildSync({
      stdin: { contents, resolveDir },
      bundle: true,
      platform: 'node',
      format: 'esm',
      outfile: program,
    });
    copyFileSync(process.execPath, node);
    mkdirSync(folder);
    if (wrapper === AS_ORDINARY_USER) for (const path of [home, folder]) chownSync(path, 12345, 12345);
    chmodSync(home, 0o700);

    const leftOpen = openSync(program);
    onTestFinished(() => closeSync(leftOpen));
    const [command, ...args] = [...wrapper, node, program];
    const parent = spawn(command, args, {
      env: { PATH: process.env.PATH, TMPDIR: home },
      stdio: Object.assign(Array(41).fill('ignore'), { 1: 'pipe', 2: 'inherit', 40: leftOpen }),
    });
    onTestFinished(() => void parent.kill('SIGKILL'));
    const [first] = await Promise.race([once(parent.stdout, 'data'), once(parent, 'close')]);
    expect(String(first)).toBe('confined\n');
    expect(processesWith(marker)).not.toEqual([]);
    parent.kill('SIGKILL');
    await until(() => processesWith(marker).length + processesWith(home).length === 0);
    expect(readdirSync(home)).toEqual(['node', 'program.mjs', 'tree']);
  });
});
