import { defineDimension } from '../../engine/define-dimension.js';
import { examplesOf } from '../../quote.js';
import { nameCollisions } from '../../tools/name-collisions.js';
import { naming } from '../tool-share.js';
import { NO_LISTS } from '../zero-points.js';

const PORTABLE_NAME = /^[A-Za-z0-9_.-]{1,128}$/;

export const toolNames = defineDimension({
  id: 'tool_names',
  title: 'Names and collisions',
  checks: 'Tool names use the characters that clients accept, and no two are the same.',
  basis: 'MCP, Tools, Tool names: 1 to 128 letters, digits, "_", "-" or ".", and unique within a server.',
  reads: ['tools'],
  claim: 'tools',
  ...NO_LISTS,
  outcomes: {
    distinct: { points: 4, means: 'Every name is well-formed and distinct.' },
    irregular: {
      points: 2,
      means: 'A name is too long or has other characters.',
      fix: 'Use only letters, digits, "_", "-" and "." in names.',
    },
    near_duplicates: {
      points: 4,
      means: 'Names differ only in case or separators, which MCP allows. A finding names them.',
    },
    duplicates: {
      points: 0,
      means: 'Several tools have one name.',
      fix: 'Give each tool a name of its own.',
    },
  },
  judge({ tools }) {
    const names = tools.map(({ name }) => name);
    const { exact, near } = nameCollisions(names);
    if (exact.length > 0) return { outcome: 'duplicates', ...naming(exact) };
    const irregular = names.filter((name) => !PORTABLE_NAME.test(name));
    if (irregular.length > 0) return { outcome: 'irregular', ...naming(irregular) };
    if (near.length > 0)
      return { outcome: 'near_duplicates', evidence: { examples: examplesOf(near.flat()) } };
    return { outcome: 'distinct', evidence: { checked: names.length } };
  },
});
