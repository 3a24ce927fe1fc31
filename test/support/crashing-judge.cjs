// Preloaded through NODE_OPTIONS: the judging process fails on a server whose text asks it to.
if (process.argv[1]?.includes('judge-worker')) {
  const { parse } = JSON;
  JSON.parse = (text, reviver) => {
    if (text.includes('JUDGE_THROWS')) throw new Error('a planted bug');
    // This blocks the process as an endless loop would, but leaves the CPU to other tests.
    if (text.includes('JUDGE_HANGS')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    if (text.includes('JUDGE_FILLS_HEAP')) for (const hoard = []; ; ) hoard.push(new Array(1e7).fill(0.5));
    return parse(text, reviver);
  };
}
