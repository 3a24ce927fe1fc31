const listenersBySignal = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Calls `listener` when the signal aborts, and returns a function that removes it. A run's one signal is shared by
 * thousands of requests, and an `EventTarget` searches its whole list for each listener added or removed.
 */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  const listeners = signal && (listenersBySignal.get(signal) ?? watch(signal));
  listeners?.add(listener);
  return () => listeners?.delete(listener);
}

function watch(signal: AbortSignal): Set<() => void> {
  const listeners = new Set<() => void>();
  listenersBySignal.set(signal, listeners);
  signal.addEventListener('abort', () => {
    for (const listener of listeners) listener();
  });
  return listeners;
}
