/** A `scope` parameter as a sorted list without repeats. */
export function splitScopes(scope: string | undefined): string[] {
  return [...new Set(scope?.match(/\S+/g))].sort();
}
