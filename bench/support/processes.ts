import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

/** The built command: run `npm run build` first. */
export const ASSAY = fileURLToPath(new URL('../../bin/assay.js', import.meta.url));

const REPORT_USAGE = new URL('./report-usage.mjs', import.meta.url).href;
const USAGE_LINE = /^usage (.*)$/m;

export interface Measurement {
  readonly stdout: string;
  readonly stderr: string;
  readonly seconds: number;
  readonly cpuSeconds: number;
  readonly peakMb: number;
}

/** Starts Node on `args`. `done` gives its output, wall time, CPU time and peak memory, or rejects if it fails. */
export function startMeasured(args: string[], { env = {}, exitCodes = [0] } = {}) {
  const startedAt = performance.now();
  const child = spawn(process.execPath, ['--import', REPORT_USAGE, ...args], {
    env: { ...process.env, DATABASE_URL: undefined, NO_PROXY: '*', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const done = Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]).then(
    ([[code], stdout, stderr]): Measurement => {
      if (!exitCodes.includes(code)) throw new Error(`${args.join(' ')} ended with ${code}:\n${stderr}`);
      const seconds = (performance.now() - startedAt) / 1000;
      return { stdout, stderr, seconds, ...JSON.parse(USAGE_LINE.exec(stderr)?.[1] ?? '{}') };
    },
  );
  return { child, done };
}

export function measured(args: string[], options = {}) {
  return startMeasured(args, options).done;
}

/** A folder that is removed when the benchmark ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'assay-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export { median } from '../../src/common/median.js';

export function machine() {
  return `${cpus().length} cores (${cpus()[0].model.trim()}), Node ${process.versions.node}`;
}

/** Prints a ratio beside its target, and makes the benchmark exit with 1 when it is missed. */
export function reportTarget(title: string, value: number, { atLeast = -Infinity, atMost = Infinity }) {
  const met = value >= atLeast && value <= atMost;
  const target = Number.isFinite(atLeast) ? `at least ${atLeast}` : `at most ${atMost}`;
  console.log(`${title}: ${value.toFixed(value < 100 ? 2 : 0)} (${target}: ${met ? 'met' : 'MISSED'})`);
  if (!met) process.exitCode = 1;
}
