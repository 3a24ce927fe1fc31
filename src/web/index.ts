export { createApp } from './app.js';
export type { AppOptions } from './app-options.js';
export { type RunningServer, type ServerOptions, startServer } from './start-server.js';
