export { inspectToolResult, type ResultFault } from './inspect-tool-result.js';
export { isPlainRead, type PlainRead } from './is-plain-read.js';
export { describeProblems } from './problems.js';
export { resultText, resultValue } from './result-value.js';
export { smallestArguments } from './smallest-arguments.js';
export { validateValue } from './validate-value.js';
