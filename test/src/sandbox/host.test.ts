import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { explainRefusal } from '../../../src/sandbox/host.js';
import { openSandbox } from '../../../src/sandbox/index.js';
import { tempDir } from '../../support/files.js';
import { hasSandbox } from '../../support/sandbox.js';

function pathWith(names, script = '') {
  const folder = tempDir();
  for (const name of names) writeFileSync(join(folder, name), `#!/bin/sh\n${script}`, { mode: 0o755 });
  return folder;
}

const UTIL_LINUX = ['prlimit', 'setpriv', 'setsid', 'unshare', 'nsenter'];

it.each([
  ['darwin', [], /macOS.*`brew install lima/],
  ['win32', [], /Windows.*`wsl --install`/],
  ['linux', [], /`sudo apt-get install bubblewrap strace util-linux`/],
  ['linux', ['dnf', 'bwrap', ...UTIL_LINUX], /needs strace,.*`sudo dnf install strace`/],
])('names what %s lacks when it has %j', async (platform, programs, problem) => {
  expect(await openSandbox({ platform, env: { PATH: pathWith(programs) } })).toEqual({
    problem: expect.stringMatching(problem),
  });
});

it.each([
  ['bwrap: No permissions to create new namespace', true, 'seccomp=unconfined'],
  ['bwrap: setting up uid map: Permission denied', false, 'apparmor_restrict_unprivileged_userns=0'],
  ['strace: ptrace(PTRACE_TRACEME, ...): Operation not permitted', false, 'ptrace_scope'],
  ['bwrap: Unknown option --disable-userns', true, 'bubblewrap 0.8'],
])('gives the remedy for "%s"', (output, inContainer, remedy) => {
  expect(explainRefusal(output, inContainer)).toContain(remedy);
});

it.skipIf(!hasSandbox).each(['bwrap', 'unshare'].slice(0, process.geteuid?.() === 0 ? 2 : 1))(
  'gives no sandbox when %s refuses, and quotes it',
  async (name) => {
    const PATH = `${pathWith([name], 'echo "No permissions to create new namespace" >&2; exit 1')}:${process.env.PATH}`;
    expect(await openSandbox({ env: { PATH } })).toEqual({
      problem: expect.stringContaining('(No permissions to create new namespace)'),
    });
  },
);
