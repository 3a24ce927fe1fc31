/** How much longer to wait for a task that has run for `waitedMs`. It is asked again when that time is up. */
export type Patience = (waitedMs: number, tasksLeft: number) => number;

/**
 * Starts tasks one after another, so that none adds to another's latency. When patience with one runs out, it
 * is left to run beside the next, so that a hang does not use up the time. The results may still be to come.
 */
export async function startInTurn<Result>(
  tasks: readonly (() => Promise<Result>)[],
  patience: Patience,
): Promise<Promise<Result>[]> {
  const started: Promise<Result>[] = [];
  for (const [index, task] of tasks.entries()) {
    const running = task();
    started.push(running);
    const startedAt = performance.now();
    await waitFor(running, () => patience(performance.now() - startedAt, tasks.length - index));
  }
  return started;
}

async function waitFor(running: Promise<unknown>, leftMs: () => number): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<void>((resolve) => {
    const look = () => {
      const left = leftMs();
      timer = left > 0 ? setTimeout(look, Math.ceil(left)) : setTimeout(resolve);
    };
    look();
  });
  await Promise.race([running, expiry]).finally(() => clearTimeout(timer));
}
