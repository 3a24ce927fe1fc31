export { type Inspection, inspectToolResult, type ResultFault } from './inspect-tool-result.js';
export { isPlainRead, type PlainRead } from './is-plain-read.js';
export { describeProblems, type SchemaProblem } from './problems.js';
export { resultText, resultValue } from './result-value.js';
export { type SmallestArguments, smallestArguments } from './smallest-arguments.js';
export { type Validation, validateValue } from './validate-value.js';
