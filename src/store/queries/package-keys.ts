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

/** The version, tag or digest that ends an identifier. */
export function versionIn(identifier: string): string | undefined {
  if (identifier.includes('://')) return undefined;
  return VERSION.exec(identifier.trim().slice(0, 1000))?.[0].replace(/^(@|==|:)/, '');
}

/** The version, unless it is a range or a tag such as `latest`. */
export function pinnedVersion(version: string | null | undefined): string | undefined {
  return version && /^v?\d[\w.+!-]*$/.test(version) && !/\.x\b/i.test(version) ? version : undefined;
}

/** PyPI takes `1.0` and `1.0.0` for one release. */
export function isSameVersion(registryType: string, one: string, other: string): boolean {
  if (registryType === 'oci') return one === other;
  const plain = (version: string) => {
    const bare = version.replace(/^v(?=\d)/, '');
    return registryType === 'pypi' ? bare.toLowerCase().replace(/(\.0){1,9}$/, '') : bare;
  };
  return plain(one) === plain(other);
}
