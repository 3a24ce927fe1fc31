import { Option } from 'commander';
import type { Log } from '../../common/process/log.js';
import { jsonLine } from '../../common/text/json-line.js';
import type { Context } from '../context.js';

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export function logLevelOption(description: string): Option {
  return new Option('--log-level <level>', description).choices(LOG_LEVELS);
}

/** JSON lines on stderr. pino is loaded only for a command that logs. */
export async function openLog(context: Context, level: LogLevel = 'info'): Promise<Log> {
  const { pino } = await import('pino');
  return pino<never>(
    { level, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    // A line may quote a server, and pino does not escape every control character.
    { write: (line) => context.writeStderr(jsonLine(JSON.parse(line))) },
  );
}
