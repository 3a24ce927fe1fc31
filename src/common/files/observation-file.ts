import { z } from 'zod';
import { isObject } from '../../../json/values.js';
import {
  OBSERVATION_FORMAT,
  type Observation,
  observationSchema,
  upgradeObservation,
} from '../../../scoring/observation/observation.js';
import { type LabelOverride, labelOverrideSchema } from '../../../scoring/report.js';
import { InputError } from '../errors.js';
import { checkFile } from './file-mistakes.js';
import { parseFile } from './parse-file.js';
import { type ReadOptions, readText, sourceName } from './read-text.js';

const upgradedSchema = observationSchema.transform(upgradeObservation);
const exportSchema = z.object({
  observation: upgradedSchema,
  overrides: z.array(labelOverrideSchema).default([]),
  method: z.string().optional(),
});

export interface ExportedObservation {
  readonly observation: Observation;
  readonly overrides: LabelOverride[];
  /** The method of the report that was published from it, where the export says. */
  readonly method?: string;
}

/** Reads `{observation, overrides}`, or a bare observation. */
export async function readObservationFile(path: string, options?: ReadOptions): Promise<ExportedObservation> {
  const source = sourceName(path);
  const file = parseFile(await readText(path, options), source, 'json');
  const { value } = file;
  const isExport = isObject(value) && 'observation' in value;
  const observation = isExport ? value.observation : value;
  if (!isObject(observation) || !('endpoints' in observation)) {
    const hint = isObject(value) && 'dimensions' in value ? 'it holds a report' : 'it has no "endpoints"';
    throw new InputError(`${source} is not an exported observation: ${hint}`);
  }
  if (typeof observation.format === 'number' && observation.format > OBSERVATION_FORMAT) {
    throw new InputError(
      `${source} has format ${observation.format}, and this release reads ${OBSERVATION_FORMAT}: upgrade assay`,
    );
  }
  if (isExport) return checkFile(exportSchema, file);
  return { observation: checkFile(upgradedSchema, file), overrides: [] };
}
