export { whyForbidden } from './guard/server-gate.js';
export { type HttpFrontOptions, type RunningProxy, startHttpProxy } from './http/http-front.js';
export { DEFAULT_CHECK_INTERVAL_MS, DEFAULT_PORT, DEFAULT_RETRIES, DEFAULT_SILENCE_MS } from './limits.js';
export { loadRules, type RuleOptions } from './load-rules.js';
export { fileSink, streamSink } from './log/log-sink.js';
export { type LogSummary, summarizeLog, type ToolSummary } from './log/summarize-log.js';
export { DRIFT_POLICIES, type ProxyRules, type ProxySettings } from './settings.js';
export { serveStdioProxy } from './stdio/stdio-front.js';
