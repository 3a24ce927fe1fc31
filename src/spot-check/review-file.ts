import { z } from 'zod';
import { type Classification, explainEvidence } from '../../classifier/index.js';
import type { JsonObject } from '../../json/values.js';
import { type LabelledTool, labelledToolSchema } from '../../labeled-sets/labelled-tool.js';
import { checkFile } from '../common/files/file-mistakes.js';
import { parseJsonEntries } from '../common/files/parse-file.js';
import { visibleLine } from '../common/text/visible-text.js';

const labelsSchema = labelledToolSchema.pick({ effect: true, capabilities: true });

const reviewSchema = labelledToolSchema.extend({
  /** The labels as they were sampled, by which a correction is known. */
  stored: labelsSchema,
  confirmed: z.boolean().default(false),
});

export type Review = z.infer<typeof reviewSchema>;

/** An entry of the review file: first what a reviewer edits, then the evidence, then the definition. */
export function reviewEntry(server: string, tool: JsonObject, classification: Classification) {
  const { name, effect, capabilities, evidence } = classification;
  return {
    server,
    name,
    effect,
    capabilities,
    confirmed: false,
    note: '',
    evidence: evidence.map((item) => visibleLine(`${item.label}: ${explainEvidence(item)}`, 400)),
    stored: { effect, capabilities },
    tool,
  };
}

/** Reads a review file, as an array or as JSON lines. One bad entry refuses the file. */
export function parseReviews(text: string, source: string): Review[] {
  return parseJsonEntries(text, source).map((entry) => checkFile(reviewSchema, entry));
}

export function isCorrected({ effect, capabilities, stored }: Review): boolean {
  const spelt = (labels: readonly string[]) => [...new Set(labels)].sort().join();
  return effect !== stored.effect || spelt(capabilities) !== spelt(stored.capabilities);
}

export function labelledToolOf({ server, tool, effect, capabilities, unsure, note }: Review): LabelledTool {
  return {
    server,
    tool,
    effect,
    capabilities: [...new Set(capabilities)],
    unsure,
    ...(note ? { note } : {}),
  };
}
