import type { LastSeenReport } from '../../../store/queries/index.js';
import type { Section } from '../parts/sections.js';
import { findingsSection } from './fixes.js';
import { toolsSection } from './tools.js';

/** For a server that is down: the evidence behind the risk that its page gives from an earlier run. */
export function lastSeenSections(
  lastSeen: LastSeenReport | undefined,
  page: number,
): (Section | undefined)[] {
  if (!lastSeen?.report.tools) return [];
  const tools = toolsSection(lastSeen.report, lastSeen.definitions, page);
  const findings = findingsSection(lastSeen.report);
  return [
    tools && { ...tools, title: 'Tools when last seen' },
    findings && { ...findings, id: 'earlier-findings', title: 'Findings when last seen' },
  ];
}
