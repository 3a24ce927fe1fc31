import { ANNOTATION_CONFLICT } from '../../classifier/flags.js';
import { PRYING_PARAMETER } from '../../classifier/poisoning/prying-parameters.js';
import type { ExaminedTool } from './examine-tool.js';
import type { ToolWording } from './wording/read-wording.js';

const DELETES = /\b(?:delet|remov|drop|destroy|eras|purg|wip)/i;
const CONFINED = /\bread[- ]only\b|\bsandbox|\bisolated\b/i;
/** A description that adds fewer words than this has only restated its tool's name. */
const THIN_WORDS = 2;

export function pries({ classification }: ExaminedTool): boolean {
  return classification.flags.includes(PRYING_PARAMETER);
}

/**
 * Whether a tool is marked read-only against plain evidence that it deletes or runs code. Closing a connection, or
 * running code that is said to be confined, is open to argument, and costs only points.
 */
export function isFalselyReadOnly({ hints, classification, description = '' }: ExaminedTool): boolean {
  const { flags, effect, capabilities, evidence } = classification;
  if (hints.readOnlyHint !== true || !flags.includes(ANNOTATION_CONFLICT)) return false;
  if (capabilities.includes('exec') && !CONFINED.test(description)) return true;
  if (effect !== 'destructive') return false;
  return (
    flags.includes('irreversible') ||
    evidence.some(({ label, text }) => label === 'destructive' && DELETES.test(text))
  );
}

/** One tool marked read-only is enough, or an empty description would be a way to evade `isFalselyReadOnly`. */
export function hasBlankDescriptions(tools: readonly ToolWording[]): boolean {
  const hidesEffect = ({ blank, tool }: ToolWording) =>
    blank !== undefined &&
    tool.hints.readOnlyHint === true &&
    !tool.classification.evidence.some(({ label, pointer }) => label === 'read' && pointer === '/name');
  return shareOf(tools, ({ blank }) => blank !== undefined) > 1 / 2 || tools.some(hidesEffect);
}

export function isThinlyDescribed(tools: readonly ToolWording[]): boolean {
  return (
    shareOf(tools, ({ blank }) => blank !== undefined) >= 1 / 10 ||
    shareOf(tools, ({ addedWords }) => addedWords < THIN_WORDS) > 1 / 2
  );
}

function shareOf(tools: readonly ToolWording[], test: (tool: ToolWording) => boolean): number {
  return tools.filter(test).length / Math.max(tools.length, 1);
}
