import evaluation from './evaluation.json' with { type: 'json' };
import type { SetFigures } from './measure.js';

export type { Estimate, Label, LabelFigures, SetFigures } from './measure.js';

/** Only `heldOut` estimates accuracy on new tools: the rules were tuned on the other two. */
export type SetName = 'own' | 'development' | 'heldOut';

/** The content of evaluation.json. */
export type Evaluation = Readonly<Record<SetName, SetFigures>> & { readonly labels: 'model-labelled' };

/** The figures that `npm run evaluate -- --write` last published. */
export const PUBLISHED_EVALUATION = evaluation as Evaluation;

/** The level of every estimate's Wilson interval. */
export const CONFIDENCE = 0.95;
