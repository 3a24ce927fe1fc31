import type { Parameter } from '../../../classifier/schema-walker.js';
import type { ExaminedTool } from '../../tools/examine-tool.js';

export function mayTakeParameters({ parameters }: ExaminedTool): boolean {
  return parameters?.length !== 0;
}

/** The mean credit of a tool's parameters. A tool without a readable schema earns none. */
export function meanCredit({ parameters }: ExaminedTool, creditOf: (parameter: Parameter) => number): number {
  if (!parameters) return 0;
  return parameters.reduce((sum, parameter) => sum + creditOf(parameter), 0) / parameters.length;
}
