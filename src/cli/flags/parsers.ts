import { type Command, InvalidArgumentError, type Option } from 'commander';
import { InputError } from '../../common/errors.js';

/** A commander parser for a number within bounds. */
export function numberBetween(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? Number.NaN : Number(text);
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Expected a number from ${min} to ${max}.`);
  };
}

/** A commander parser for a whole number within bounds. */
export function integerBetween(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (value >= min && value <= max) return value;
    throw new InvalidArgumentError(`Expected a whole number from ${min} to ${max}.`);
  };
}

/** A commander parser for an option that may be given many times. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** Refuses an option that was typed where it would have no effect. */
export function refuseOptions(
  command: Command,
  reason: string,
  isUseless: (option: Option) => boolean,
): void {
  const given = command.options.find(
    (option) => command.getOptionValueSource(option.attributeName()) === 'cli' && isUseless(option),
  );
  if (given) throw new InputError(`${given.long} ${reason}`);
}

/** The closing part of a command's `--help`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}
