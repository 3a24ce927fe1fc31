import type { Readable, Writable } from 'node:stream';
import { UnobservableError } from '../../common/errors.js';
import { LineSplitter, whenDrained } from '../../mcp/index.js';
import { onAbort } from '../../net/index.js';
import type { EndCause } from '../log/session-log.js';
import { parseBody, TOO_LARGE } from '../messages/parse-body.js';
import { SessionSource } from '../session/session-source.js';
import type { ProxySettings } from '../settings.js';
import { StdioAgent } from './stdio-agent.js';

export interface StdioFrontOptions {
  readonly input: Readable;
  readonly output: Writable;
  /** Ends the session without waiting for answers. */
  readonly signal?: AbortSignal;
  /** Called once the log is known to be writable. */
  readonly onReady?: () => void;
}

interface Ending {
  readonly cause: EndCause;
  /** Set when the server ended the session. */
  readonly problem?: string;
}

/**
 * Serves one session in lines of JSON, until the input ends and its requests are answered. If the server ends
 * the session, it throws an `UnobservableError`: exiting is how a client learns to start its server again.
 */
export async function serveStdioProxy(
  settings: ProxySettings,
  { input, output, signal, onReady }: StdioFrontOptions,
): Promise<void> {
  const source = new SessionSource(settings);
  onReady?.();
  const session = source.open();
  let end: (ending: Ending) => void = () => undefined;
  const ended = new Promise<Ending>((resolve) => {
    end = resolve;
  });
  const agent = new StdioAgent(session, {
    write: (line) => output.write(`${line}\n`),
    whenReady: () => whenDrained(output),
    onExpired: () => end({ cause: 'expired', problem: 'the server no longer knows the session' }),
  });
  session.onUpstreamClosed = (problem) => end({ cause: 'upstream_closed', problem });
  output.on('error', () => end({ cause: 'closed' }));
  if (signal?.aborted) end({ cause: 'shutdown' });
  const forgetSignal = onAbort(signal, () => end({ cause: 'shutdown' }));
  // An input that breaks has ended all the same.
  void readLines(input, output, agent)
    .catch(() => undefined)
    .then(() => agent.finish())
    .then(() => end({ cause: 'closed' }));

  const { cause, problem } = await ended;
  forgetSignal();
  input.destroy();
  await session.end(cause);
  await agent.finish();
  if (!source.gate.isShut()) await agent.leave();
  await source.close();
  if (problem !== undefined) throw new UnobservableError(problem);
}

async function readLines(input: Readable, output: Writable, agent: StdioAgent): Promise<void> {
  const splitter = new LineSplitter();
  const take = async (chunk: Buffer) => {
    for (const line of splitter.feed(chunk)) {
      if (line && isBlank(line)) continue;
      agent.receive(line ? parseBody(line) : { kind: 'malformed', ...TOO_LARGE }, line?.length ?? 0);
      while (agent.isFull) await agent.nextAnswer();
      await whenDrained(output);
    }
  };
  for await (const chunk of input) await take(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
  await take(Buffer.from('\n'));
}

function isBlank(line: Buffer): boolean {
  return line.every((byte) => byte === 0x20 || byte === 0x09 || byte === 0x0d);
}
