const MAX_GROWTH = 8;
const MAX_SPACES = 8 * 1024 * 1024;

/**
 * Whether a value may be written with two spaces a level, starting at level `depth`. Indentation grows with
 * size times depth, so a wide and deep value of 6 MB would take gigabytes. Write such a value on one line.
 */
export function isSafeToIndent(value: unknown, depth = 0): boolean {
  let spaces = 0;
  let level = [value];
  for (let indent = 2 * depth; level.length > 0; indent += 2) {
    const containers = level.filter((item) => typeof item === 'object' && item !== null);
    // A container takes a second line for its closing bracket.
    spaces += indent * (level.length + containers.length);
    level = containers.flatMap(Object.values);
  }
  return spaces <= Math.min(MAX_SPACES, MAX_GROWTH * JSON.stringify(value).length);
}
