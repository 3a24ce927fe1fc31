// Loaded into a measured process, to say on its way out what it used.
process.on('exit', () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const usage = { peakMb: maxRSS / 1024, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 };
  process.stderr.write(`\nusage ${JSON.stringify(usage)}\n`);
});
