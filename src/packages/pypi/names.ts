/** PyPI takes `Some_Name`, `some.name` and `some-name` for one project (PEP 503). */
export function normalizedPypiName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}
