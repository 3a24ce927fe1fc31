/** The logger of a long-running process. A pino logger fits this type. */
export type Log = Readonly<
  Record<'debug' | 'info' | 'warn' | 'error', (fields: Record<string, unknown>, message: string) => void>
>;
