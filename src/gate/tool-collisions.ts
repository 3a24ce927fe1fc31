import { finding, type GateFinding } from './findings.js';

export interface ServerTools {
  readonly name: string;
  /** Servers of two different projects are never loaded together; one with none is loaded with all. */
  readonly project: string | null;
  readonly tools: readonly string[];
}

/** A finding for each tool of `server` that another server of the same client has too. */
export function toolCollisions(server: ServerTools, all: readonly ServerTools[]): GateFinding[] {
  const own = new Set(server.tools.filter(Boolean));
  const rivals = new Map<string, Set<string>>();
  for (const { name, project, tools } of all) {
    const apart = project !== null && server.project !== null && project !== server.project;
    if (name === server.name || apart) continue;
    for (const tool of tools) if (own.has(tool)) rivals.set(tool, (rivals.get(tool) ?? new Set()).add(name));
  }
  return [...rivals].map(([tool, names]) =>
    finding('tool_collision', `The tool name ${tool} is also used by ${[...names].join(', ')}.`, {
      subject: tool,
    }),
  );
}
