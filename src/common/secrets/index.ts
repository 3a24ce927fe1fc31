export * from './find.js';
export * from './looks-secret.js';
export * from './redact.js';
export * from './templates.js';
