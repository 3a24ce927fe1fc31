export { classifyTool, prepareClassifier } from './classify-tool.js';
export { explainEvidence } from './explain-evidence.js';
export { exposureOf } from './exposure.js';
export { explainPoisoningRule, findPoisoning } from './poisoning/index.js';
export { highestRisk, riskOf } from './risk.js';
export { splitName } from './text/split-name.js';
export * from './types.js';
