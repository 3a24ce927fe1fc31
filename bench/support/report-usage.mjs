// Loaded into a measured process, to say on its way out what it and its judging process used.
import { existsSync, readFileSync } from 'node:fs';

const TICKS_A_SECOND = 100;
const CHILDREN = `/proc/self/task/${process.pid}/children`;

process.on('exit', () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const usage = { peakMb: maxRSS / 1024, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
  // Node counts no child. Linux tells of those that still run.
  for (const pid of (existsSync(CHILDREN) && readFileSync(CHILDREN, 'utf8').match(/\d+/g)) || []) {
    const read = (/** @type {string} */ file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
    if (!read('cmdline').includes('judge-worker')) continue;
    const [user, system] = read('stat').split(') ')[1].split(' ').slice(11, 13).map(Number);
    usage.cpuSeconds += (user + system) / TICKS_A_SECOND;
    usage.peakMb += Number(/VmHWM:\s*(\d+)/.exec(read('status'))?.[1]) / 1024;
  }
  process.stderr.write(`\nusage ${JSON.stringify(usage)}\n`);
});
