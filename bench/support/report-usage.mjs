// Loaded into a measured process, to say on its way out what it and its judging process used.
import { existsSync, readFileSync } from 'node:fs';

const TICKS_A_SECOND = 100;
const CHILDREN = `/proc/self/task/${process.pid}/children`;

/** By process id. Node counts no child, and Linux tells only of those that still run. */
const judges = new Map();

function sampleJudges() {
  for (const pid of (existsSync(CHILDREN) && readFileSync(CHILDREN, 'utf8').match(/\d+/g)) || []) {
    const read = (/** @type {string} */ file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
    if (!read('cmdline').includes('judge-worker')) continue;
    const [user, system] = read('stat').split(') ')[1].split(' ').slice(11, 13).map(Number);
    const peakMb = Number(/VmHWM:\s*(\d+)/.exec(read('status'))?.[1]) / 1024;
    if (peakMb) judges.set(pid, { cpuSeconds: (user + system) / TICKS_A_SECOND, peakMb });
  }
}

// An idle judge ends before a large run has finished publishing.
setInterval(sampleJudges, 5000).unref();

process.on('exit', () => {
  sampleJudges();
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const all = [...judges.values()];
  const usage = {
    peakMb: maxRSS / 1024 + Math.max(0, ...all.map(({ peakMb }) => peakMb)),
    cpuSeconds: all.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, (userCPUTime + systemCPUTime) / 1e6),
  };
  process.stderr.write(`\nusage ${JSON.stringify(usage)}\n`);
});
