export { REDACTED, redactSecrets } from './redact.js';
