import type { LabelOverride } from '../report.js';
import { type ExaminedTool, examineTool } from './examine-tool.js';

/** Schema nodes that `$ref`s may add to one list. The limit on one schema alone would let many add up to hours. */
export const MAX_LIST_EXPANSION = 60_000;

/** Examines each tool. Past the limit no `$ref` is followed in any of them, so their order changes nothing. */
export function examineList(items: readonly unknown[], overrides: readonly LabelOverride[]): ExaminedTool[] {
  const tools: ExaminedTool[] = [];
  let expansion = 0;
  for (const item of items) {
    const tool = examineTool(item, overrides);
    expansion += tool.expansion;
    if (expansion > MAX_LIST_EXPANSION)
      return items.map((each) => examineTool(each, overrides, withoutRefs(each)));
    tools.push(tool);
  }
  return tools;
}

/** The tool itself if it has no local `$ref`; else a copy in which each keeps its text but leads nowhere. */
function withoutRefs(tool: unknown): unknown {
  const text = JSON.stringify(tool);
  return text.includes('"$ref":"#') ? JSON.parse(text.replaceAll('"$ref":"#', '"$ref":"')) : tool;
}
