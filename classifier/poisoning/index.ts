export { findPoisoning } from './find-poisoning.js';
export { explainPoisoningRule, POISONING_RULES, type PoisoningRule } from './rules.js';
