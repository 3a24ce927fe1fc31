import { z } from 'zod';
import type { Store } from '../../store/store.js';
import { QUOTING_NOTICE } from './quote.js';

interface Definition<Input, Output> {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly inputSchema: Input;
  readonly outputSchema: Output;
}

export interface AgentTool extends Definition<z.ZodObject, z.ZodObject> {
  /** Throws an `InputError` for a mistake of the caller's. */
  readonly run: (input: unknown, store: Store, now: Date) => Promise<Record<string, unknown>>;
}

/** Each result opens with the notice, and holds only what its schema names. */
export function defineTool<Input extends z.ZodObject, Output extends z.ZodObject>(
  definition: Definition<Input, Output>,
  answer: (input: z.output<Input>, store: Store, now: Date) => Promise<z.output<Output>>,
): AgentTool {
  const outputSchema = z.object({ notice: z.string(), ...definition.outputSchema.shape });
  return {
    ...definition,
    outputSchema,
    run: async (input, store, now) =>
      outputSchema.parse({
        notice: QUOTING_NOTICE,
        ...(await answer(definition.inputSchema.parse(input), store, now)),
      }),
  };
}
