export { definitionOf, HIGH_RISK_CAPABILITIES } from './capabilities/index.js';
export { classifyPart, classifyTool, prepareClassifier } from './classify-tool.js';
export { EXPLANATIONS, explainEvidence } from './explanations.js';
export { exposureOf } from './exposure.js';
export { findPoisoning, poisoningIn } from './poisoning/find-poisoning.js';
export { highestRisk, riskOf } from './risk.js';
export {
  type ReadablePart,
  readablePart,
  readableValues,
  sharedSizeLimit,
  TEXT_UNREAD,
} from './size-limit.js';
export * from './types.js';
