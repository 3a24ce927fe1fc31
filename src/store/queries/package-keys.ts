/** `name@1.2`, `name==1.2`, `image:1.2` or `image@sha256:…`; a scope's `@` and a registry's port are not versions. */
const VERSION = /(?<=.)(?:@|==|:)[^/]*$/;

/**
 * The keys that a package is found by, whatever its case or version. PyPI takes `-`, `_` and `.` for the
 * same, so its packages have a second key; so does a query, which names no registry.
 */
export function packageKeys(identifier: string, registryType = 'pypi'): string[] {
  const text = identifier.trim().toLowerCase();
  if (text.includes('://')) return [text];
  const name = text.slice(0, 1000).replace(VERSION, '');
  return registryType === 'pypi' ? [name, `pypi ${name.replace(/[-_.]+/g, '-')}`] : [name];
}
