export { definitionOf, HIGH_RISK_CAPABILITIES } from './capabilities/index.js';
export { classifyTool, prepareClassifier } from './classify-tool.js';
export { EXPLANATIONS, explainEvidence } from './explanations.js';
export { exposureOf } from './exposure.js';
export { findPoisoning } from './poisoning/find-poisoning.js';
export { highestRisk, riskOf } from './risk.js';
export { splitName } from './text/split-name.js';
export * from './types.js';
