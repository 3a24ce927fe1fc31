import type { HttpBindings } from '@hono/node-server';
import type { Hono } from 'hono';
import type { JsonObject } from '../json/values.js';
import type { Status } from '../scoring/report.js';

export type App = Hono<{ Bindings: HttpBindings }>;

export interface Example {
  /** Its server.json. The remote of a server that has `mount` is added once its port is known. */
  readonly listing: JsonObject & { readonly name: string; readonly version: string };
  /** The status that it is meant to get. */
  readonly status: Status;
  /** Default `streamable-http`, served at `/mcp`. `sse` is served at `/sse`. */
  readonly transport?: 'streamable-http' | 'sse';
  /** Adds its routes to an app that has `origin` to itself. */
  readonly mount?: (app: App, origin: string) => void;
}

/** A tool's result. */
export function text(value: string) {
  return { content: [{ type: 'text' as const, text: value }] };
}

/** The result of a tool that has an output schema. */
export function structured(value: Record<string, unknown>) {
  return { ...text(JSON.stringify(value)), structuredContent: value };
}

/** The result of a call that could not be carried out. */
export function failure(reason: string) {
  return { ...text(reason), isError: true };
}
