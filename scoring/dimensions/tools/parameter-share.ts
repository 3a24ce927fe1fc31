import type { Parameter } from '../../../classifier/schema-walker.js';
import type { ParameterWording, ToolWording } from '../../tools/wording/read-wording.js';
import { type Credit, lacking } from '../tool-share.js';

/** From 0 to 1, with what to write when it is under 1. */
export type ParameterCredit = readonly [credit: number, advice?: string];

export function mayTakeParameters({ parameters }: ToolWording): boolean {
  return parameters?.length !== 0;
}

/** A constant needs no text, and an object is explained by its own parameters. */
export function explainsItself({ parts }: Parameter): boolean {
  return parts.some(({ schema }) => 'const' in schema || schema.properties);
}

/** The mean credit of a tool's parameters. A tool without a readable schema earns none. */
export function meanCredit(
  { parameters }: ToolWording,
  creditOf: (parameter: ParameterWording) => ParameterCredit,
): Credit {
  if (!parameters) return lacking('Give it an input schema that can be read.');
  let sum = 0;
  const lacks = parameters.flatMap((wording) => {
    const [credit, advice] = creditOf(wording);
    sum += Math.min(credit, 1);
    return credit < 1 ? { parameter: wording.parameter.path.join('.'), advice } : [];
  });
  return { credit: sum / parameters.length, lacks };
}
