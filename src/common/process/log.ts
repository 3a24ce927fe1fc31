/** Where a long-lived process says what it does. A pino logger is one. */
export type Log = Readonly<
  Record<'debug' | 'info' | 'warn' | 'error', (fields: Record<string, unknown>, message: string) => void>
>;
