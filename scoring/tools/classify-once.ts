import { LRUCache } from 'lru-cache';
import { type Classification, classifyTool } from '../../classifier/index.js';

const MAX_CACHED_CHARACTERS = 12_000_000;
/** V8 hashes a longer string by its length alone, so a stranger could make many of them collide. */
const MAX_KEY_LENGTH = 16_000;

let known: LRUCache<string, Classification> | undefined;

/** Forks, tenants of one platform and a server's several remotes serve the same tools, so labels are remembered. */
export function classifyOnce(tool: unknown): Classification {
  const text = JSON.stringify(tool) ?? '';
  if (text === '' || text.length > MAX_KEY_LENGTH) return classifyTool(tool);
  known ??= new LRUCache({ maxSize: MAX_CACHED_CHARACTERS, sizeCalculation: (_, key) => key.length + 500 });
  const classification = known.get(text) ?? classifyTool(tool);
  known.set(text, classification);
  const { capabilities, flags, evidence } = classification;
  // A copy, as a report is its reader's to change.
  return {
    ...classification,
    capabilities: [...capabilities],
    flags: [...flags],
    evidence: evidence.map((item) => ({ ...item })),
  };
}
